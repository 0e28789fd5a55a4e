/** The metrics server, which reads the kubelets through their {@code StatsProvider}. */
@NullMarked
package io.towtank.core.metrics;

import org.jspecify.annotations.NullMarked;
