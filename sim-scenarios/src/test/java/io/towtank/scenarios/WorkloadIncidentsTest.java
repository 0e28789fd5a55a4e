package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.edited;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The bundled incidents about ReplicaSets and rollouts, and what cures them. */
class WorkloadIncidentsTest {
    private static final String PIN = "nodeName: node-1";

    private static long count(Result result, String reason) {
        return result.simulation().events().stream()
                .filter(event -> event.reason().equals(reason))
                .count();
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
