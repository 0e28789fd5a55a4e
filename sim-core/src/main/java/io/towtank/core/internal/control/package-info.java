/** Parts of control loops that the stock plugins share with the core, written against the public API alone. */
@NullMarked
package io.towtank.core.internal.control;

import org.jspecify.annotations.NullMarked;
