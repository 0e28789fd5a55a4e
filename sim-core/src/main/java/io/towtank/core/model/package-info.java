/**
 * Kubernetes objects as small immutable values, and the predicates over them that every component shares.
 *
 * <p>Times are nanoseconds since the epoch and spans are nanoseconds, both as {@code long}; see {@link
 * io.towtank.core.model.Times}.
 */
@NullMarked
package io.towtank.core.model;

import org.jspecify.annotations.NullMarked;
