/** Argo Rollouts: the kind Rollout, its controller, and the commands of its kubectl plugin. */
@NullMarked
package io.towtank.plugins.rollouts;

import org.jspecify.annotations.NullMarked;
