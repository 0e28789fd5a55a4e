package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.edited;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundled incidents about ReplicaSets and rollouts, and what cures them. */
class WorkloadIncidentsTest {
    private static final String PIN = "nodeName: node-1";

    private static long count(Result result, String reason) {
        return result.simulation().events().stream()
                .filter(event -> event.reason().equals(reason))
                .count();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pinned-to-a-tainted-node", "evicted-flood"})
    void happensOnEverySeed(String name) {
        assertThat(LongStream.rangeClosed(1, 5).mapToObj(Scenario.bundled(name)::play))
                .allSatisfy(result -> assertThat(result.failures()).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"rollout-leaves-skew, 100", "scale-down-ignores-spread, 160"})
    void happensOnSomeSeedsOnly(String name, int most) {
        Scenario scenario = Scenario.bundled(name);

        List<Long> skewed = LongStream.rangeClosed(1, 200)
                .filter(seed -> scenario.play(seed).passed())
                .boxed()
                .toList();

        assertThat(skewed)
                .as("the seeds that end skewed; the file must name one")
                .contains(scenario.seed())
                .hasSizeLessThan(most);
    }

    @Test
    void matchLabelKeysKeepARolloutEven() {
        String hard = "whenUnsatisfiable: DoNotSchedule";
        Scenario scenario =
                edited("rollout-leaves-skew", hard, hard + "\n          matchLabelKeys: [pod-template-hash]");

        for (long seed = 1; seed <= 100; seed++) {
            Map<String, Integer> perNode = new TreeMap<>();
            scenario.play(seed)
                    .simulation()
                    .pods()
                    .forEach(pod -> perNode.merge(pod.getSpec().getNodeName(), 1, Integer::sum));
            assertThat(perNode.values()).as("seed %d", seed).containsExactlyInAnyOrder(2, 2, 1);
        }
    }

    @Test
    void aTolerationEndsTheLoop() {
        Result result = edited("pinned-to-a-tainted-node", PIN, PIN + "\n      tolerations: [{operator: Exists}]")
                .play();

        assertThat(count(result, "SuccessfulCreate")).isEqualTo(1);
        assertThat(result.simulation().pods()).extracting("status.phase").containsExactly("Running");
    }

    @Test
    void aNodeSelectorMakesTheReplacementWaitOutThePressure() {
        Result result = edited("evicted-flood", PIN, "nodeSelector: {kubernetes.io/hostname: node-1}")
                .play();

        assertThat(count(result, "FailedScheduling")).isPositive();
        assertThat(result.simulation().pods()).extracting("status.phase").containsExactly("Succeeded", "Running");
    }
}
