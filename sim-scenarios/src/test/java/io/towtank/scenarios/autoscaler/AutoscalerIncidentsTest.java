package io.towtank.scenarios.autoscaler;

import static io.towtank.scenarios.autoscaler.Runs.messages;
import static io.towtank.scenarios.autoscaler.Runs.pods;
import static io.towtank.scenarios.autoscaler.Runs.ready;
import static io.towtank.scenarios.autoscaler.Runs.variant;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Event;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** The cures of the bundled incidents, and the cascade over many seeds. */
class AutoscalerIncidentsTest {
    private static final int SEEDS = 50;

    private static long failures(Result result) {
        return Runs.events(result, "NodeNotReady").stream()
                .map(Event::about)
                .filter(key -> key.kind().equals(Kind.NODE))
                .count();
    }

    private static List<Double> memoryShares(Simulation sim) {
        return sim.server().list(Kind.NODE).stream()
                .filter(Node::isReady)
                .map(node -> {
                    Usage usage =
                            Objects.requireNonNull(sim.service(Metrics.class).usageOf(node));
                    return (double) usage.memory() / (double) node.capacity().memory();
                })
                .sorted()
                .toList();
    }

    @Test
    void oneFailureOfTwoNodesUnbalancesThemAndSetsOffMore() {
        Scenario cascade = Scenario.bundled("two-node-cascade");
        for (int seed = 1; seed <= SEEDS; seed++) {
            Play play = cascade.start(seed);
            play.simulation().runFor(Duration.ofHours(37));
            List<Double> shares = memoryShares(play.simulation());
            assertThat(shares).hasSize(2);
            assertThat(shares.get(0)).isLessThan(0.30);
            assertThat(shares.get(1)).isGreaterThan(0.85);
            assertThat(failures(play.finish()) - 1).isGreaterThanOrEqualTo(3);
        }
    }

    @Test
    void withoutTheFirstFailureOrWithAThirdNodeNoNodeFailsByItself() {
        Scenario calm = variant("two-node-cascade", "    - {at: 36h, failNode: pool-1}", "");
        Scenario three = Scenario.bundled("three-nodes-end-the-cascade");
        for (int seed = 1; seed <= SEEDS; seed++) {
            assertThat(failures(calm.play(seed))).isZero();
            assertThat(failures(three.play(seed))).isEqualTo(1);
        }
    }

    @Test
    void aPromptMirrorPodKeepsFreshNodesFromBeingOverfilled() {
        Result result =
                variant("out-of-cpu-on-fresh-nodes", "20s..30s", "12ms..28ms").play();
        assertThat(pods(result, "worker")).hasSize(12).allMatch(Pod::isReady);
    }

    @Test
    void onDemandIsReachedLateAndNeverIfBackOffsCannotDouble() {
        Result doubling = Scenario.bundled("spot-never-falls-back").play();
        assertThat(Runs.seconds(doubling, "TriggeredScaleUp"))
                .last()
                .satisfies(time -> assertThat(time).isBetween(35 * 60L, 45 * 60L));
        Result flat = variant(
                        "spot-never-falls-back",
                        "time: 5m}",
                        "time: 5m, max-node-group-backoff-duration: 5m}",
                        "duration: 90m",
                        "duration: 1d")
                .play();
        assertThat(messages(flat, "TriggeredScaleUp")).isNotEmpty().noneMatch(text -> text.contains("on-demand"));
        assertThat(ready(flat, "web")).isZero();
    }

    @Test
    void aPriorityClassGetsTheDaemonSetOntoEveryNode() {
        String containers = "      containers:\n        - {name: logs";
        Result result = variant(
                        "daemonset-crowded-out",
                        containers,
                        "      priorityClassName: system-node-critical\n" + containers)
                .play();
        assertThat(pods(result, "logs")).hasSize(4).allMatch(Pod::isReady);
        assertThat(ready(result, "worker")).isEqualTo(12);
    }

    @Test
    void aGroupForEachZoneBringsANodeToTheVolume() {
        Result result = variant("volume-in-empty-zone", "{name: pool, minSize: 2, maxSize: 6, zones: [a, b, c]}", """
            {name: a, minSize: 1, maxSize: 2, zones: [a]}
                - {name: b, minSize: 1, maxSize: 2, zones: [b]}
                - {name: c, size: 0, maxSize: 2, zones: [c]}\
            """)
                .play();
        assertThat(result.simulation().pod("db").getSpec().getNodeName()).isEqualTo("c-1");
    }

    @Test
    void withoutItsStatusTaintTheAutoscalerExpectsTheProblemOnEveryNewNode() {
        Result result = variant("problem-node-is-replaced", "{status-taint: kernel-deadlock}", "{}")
                .play();
        assertThat(messages(result, "NotTriggerScaleUp"))
                .containsExactly("pod didn't trigger scale-up: 1 node(s) had untolerated taint(s)");
    }

    @Test
    void withoutTheDeschedulersEvictionsTheFragmentsStay() {
        assertThat(variant("consolidate", "{memory: 20}", "{memory: 1}")
                        .play()
                        .simulation()
                        .nodes())
                .hasSize(5);
    }
}
