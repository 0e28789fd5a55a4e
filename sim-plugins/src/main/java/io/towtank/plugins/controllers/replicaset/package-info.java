/** The controller of ReplicaSets and ReplicationControllers. */
@NullMarked
package io.towtank.plugins.controllers.replicaset;

import org.jspecify.annotations.NullMarked;
