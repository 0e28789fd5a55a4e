/** Scenarios: a cluster, what happens to it, and what must hold. Start with {@link io.towtank.scenarios.Scenario}. */
@NullMarked
package io.towtank.scenarios;

import org.jspecify.annotations.NullMarked;
