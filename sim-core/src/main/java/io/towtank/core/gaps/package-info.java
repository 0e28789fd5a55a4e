/** Finds the gaps that objects show by themselves: add-ons, operators and admission that no component simulates. */
@NullMarked
package io.towtank.core.gaps;

import org.jspecify.annotations.NullMarked;
