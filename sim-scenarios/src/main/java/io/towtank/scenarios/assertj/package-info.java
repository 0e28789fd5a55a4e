/** AssertJ assertions on a simulation. Start from {@link io.towtank.scenarios.assertj.SimulationAssert#assertThat}. */
@NullMarked
package io.towtank.scenarios.assertj;

import org.jspecify.annotations.NullMarked;
