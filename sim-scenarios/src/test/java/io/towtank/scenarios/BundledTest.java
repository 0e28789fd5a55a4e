package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BundledTest {
    static Stream<String> names() {
        return Scenario.bundledNames().stream();
    }

    @ParameterizedTest
    @MethodSource("names")
    void isDescribedAndAllItsChecksHold(String name) {
        Result result = Scenario.bundled(name).play();

        assertThat(result.scenario().name()).isEqualTo(name);
        assertThat(result.scenario().description()).isNotEmpty();
        assertThat(result.verdicts()).isNotEmpty().allMatch(verdict -> verdict.status() == Verdict.Status.HELD);
    }
}
