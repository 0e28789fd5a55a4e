/**
 * Storage, watches and connections.
 *
 * <p>A view is a {@code resourceVersion}, and reads the version of each object that was current then. Changes reach it in
 * batches. A change joins the last batch if it is then still delayed by the shortest {@code watch} latency, and otherwise
 * opens a new one. A call is carried out and answered in one step, after its connection's rate limit and latency.
 */
@NullMarked
package io.towtank.core.api.store;

import org.jspecify.annotations.NullMarked;
