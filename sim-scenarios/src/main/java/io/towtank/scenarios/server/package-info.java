/**
 * The Kubernetes API in front of a running simulation, for kubectl, operators and other real clients.
 *
 * <p>What a client can make the server keep is bounded. Sizes are estimates of the heap, at two bytes a character.
 *
 * <ul>
 *   <li>A body has at most 3 MiB (413), and 200 levels and 10,000 keys in an object (400). A JSON patch has at most
 *       10,000 operations, of which 8 may be copies (413).
 *   <li>Watches can resume within the last 10,000 changes of each kind, and 64 MiB in all (410).
 *   <li>The last 128 paged lists stay open, each until 64 MiB of objects have been replaced or deleted (410).
 *   <li>There are at most 10,000 watches (429), each for an hour. One that is 128 MiB behind ends with 410. A watcher
 *       that blocks a write for 5 s, or is 500,000 events behind, is dropped with a warning.
 *   <li>The objects that clients write may take half of the heap (500, with etcd's "database space exceeded").
 *   <li>The journal keeps 64 MiB each of entries, events and removals, and the last 20,000 Event objects are served.
 * </ul>
 */
@NullMarked
package io.towtank.scenarios.server;

import org.jspecify.annotations.NullMarked;
