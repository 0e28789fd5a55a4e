/**
 * Moves the simulated clock while real clients are connected, and holds it until they have reacted.
 *
 * <p>After a request or a watch event, the clock may move 100 ms without waiting, so a burst of changes costs one pause.
 * To move further, all watches must be drained, and the clients must pause. A move of more than 10 s, or calling the
 * cluster settled, takes five pauses.
 *
 * <p>A WebSocket watch is drained when the client answers a ping that follows its events. Any other watch is drained when
 * they are written to the socket. A watcher that takes more than 2 s is not waited for.
 */
@NullMarked
package io.towtank.scenarios.server.clock;

import org.jspecify.annotations.NullMarked;
