/** Rules over objects that the stock plugins share with the core, written against the public model alone. */
@NullMarked
package io.towtank.core.internal.model;

import org.jspecify.annotations.NullMarked;
