/** Gang scheduling, as the plugin Coscheduling of kubernetes-sigs/scheduler-plugins 0.34 does it. */
@NullMarked
package io.towtank.plugins.scheduler.coscheduling;

import org.jspecify.annotations.NullMarked;
