/**
 * The descheduler's extension points and settings. It runs when a simulation is given a {@code DeschedulerPolicy}, and
 * follows kubernetes-sigs/descheduler v0.34.
 */
@NullMarked
package io.towtank.plugins.descheduler;

import org.jspecify.annotations.NullMarked;
