package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BundledTest {
    static Stream<String> names() {
        return Scenario.bundledNames().stream();
    }

    @ParameterizedTest
    @MethodSource("names")
    void isDescribedAndAllItsChecksHoldWhateverTheSeed(String name) {
        Scenario scenario = Scenario.bundled(name);

        assertThat(scenario.name()).isEqualTo(name);
        assertThat(scenario.description()).isNotEmpty();
        LongStream.of(scenario.seed(), 1, 2, 3, 4, 5)
                .distinct()
                .forEach(seed -> assertThat(scenario.play(seed).verdicts())
                        .as("seed %d", seed)
                        .isNotEmpty()
                        .allMatch(verdict -> verdict.status() == Verdict.Status.HELD));
    }

    /** The file's checks hold whoever wins the race. With the incident as one more check, only some seeds pass. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        rollout-leaves-skew       | 200 | 1  | 99  | {skew: {selector: app=web, topologyKey: kubernetes.io/hostname}, min: 3}
        scale-down-ignores-spread | 50  | 10 | 39  | {skew: {selector: app=web, topologyKey: topology.kubernetes.io/zone}, min: 2}
        out-of-cpu-on-fresh-nodes | 10  | 6  | 10  | {pods: {selector: app=worker, reason: OutOfcpu}, count: {min: 1}}
        daemonset-crowded-out     | 10  | 6  | 10  | {pods: {selector: app=logs, reason: Unschedulable}, count: {min: 1}}
        """)
    void aRaceShowsItsIncidentOnItsOwnSeedAndSomeOthers(String name, int seeds, int fewest, int most, String incident) {
        Scenario scenario = Samples.edited(name, "  steps:\n", "  steps:\n    - {at: end, expect: " + incident + "}\n");

        assertThat(scenario.play().failures()).as("the seed that a user gets").isEmpty();
        assertThat(LongStream.rangeClosed(1, seeds)
                        .filter(seed -> scenario.play(seed).passed()))
                .as("the seeds that show it")
                .hasSizeBetween(fewest, most);
    }
}
