/**
 * Scenarios: a cluster, what happens to it, and what must hold.
 *
 * <p>Start with {@link io.towtank.scenarios.Scenario}. Starting one gives a {@code Play}, and finishing that a
 * {@code Result} with a {@code Verdict} for each check. The package {@code report} shows a result, {@code explore} plays
 * many seeds, and {@code whatif} puts questions to a cluster.
 */
@NullMarked
package io.towtank.scenarios;

import org.jspecify.annotations.NullMarked;
