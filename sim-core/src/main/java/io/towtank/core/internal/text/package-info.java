/** Wording that the stock plugins share with the core. Like all under {@code core.internal}, it has no privileges. */
@NullMarked
package io.towtank.core.internal.text;

import org.jspecify.annotations.NullMarked;
