/** The admission chain and its stock plugins. */
@NullMarked
package io.towtank.core.api.admission;

import org.jspecify.annotations.NullMarked;
