package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QosUnderPressureTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void podsGoInTheOrderOfTheirUseAboveTheirRequest(long seed) {
        Result result = Scenario.bundled("qos-under-pressure").play(seed);

        assertThat(result.failures()).isEmpty();
        assertThat(result.warnings()).isEmpty();
        assertThat(result.simulation().events())
                .filteredOn(event -> event.reason().equals("Killing"))
                .map(event -> event.about().name().replaceFirst("-\\d", ""))
                .containsExactly("best-effort", "best-effort", "burstable");
    }
}
