package io.towtank.scenarios.autoscaler;

import static io.towtank.scenarios.autoscaler.Runs.holds;
import static io.towtank.scenarios.autoscaler.Runs.messages;
import static io.towtank.scenarios.autoscaler.Runs.notes;
import static io.towtank.scenarios.autoscaler.Runs.ready;
import static io.towtank.scenarios.autoscaler.Runs.scenario;
import static io.towtank.scenarios.autoscaler.Runs.seconds;
import static io.towtank.scenarios.autoscaler.Runs.web;
import static io.towtank.scenarios.autoscaler.Runs.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScaleUpTest {
    private static final String POOL = "nodeGroups: [{name: pool, size: 1, maxSize: 20}]\n";

    private static String flags(String flags) {
        return "autoscaler: {flags: {" + flags + "}}\n";
    }

    @Test
    void slowNodesCauseNoSecondScaleUp() {
        Result result =
                holds(flags("") + "nodeGroups: [{name: pool, size: 1, maxSize: 20, provisioning: 14m}]", web(5, "2"));
        assertThat(messages(result, "TriggeredScaleUp"))
                .containsExactly("pod triggered scale-up: [{pool 1->3 (max: 20)}]");
        assertThat(seconds(result, "TriggeredScaleUp")).containsExactly(10L);
        assertThat(ready(result, "web")).isEqualTo(5);
    }

    @Test
    void aNewNodeIsTracedToThePodThatTheSchedulerRefused() {
        Simulation sim = holds(flags("") + POOL, web(2, "3")).simulation();
        List<String> actors = new ArrayList<>();
        Entry entry = sim.journal().entries().stream()
                .filter(each -> each.about().equals(Kind.NODE.key("pool-2")))
                .findFirst()
                .orElseThrow();
        for (; entry != null; entry = sim.journal().entry(entry.cause())) {
            actors.add(entry.actor());
        }
        assertThat(actors).containsSubsequence("scheduler", "replicaset-controller");
    }

    @Test
    void waitsForYoungPods() {
        Result delayed = holds(flags("new-pod-scale-up-delay: 95s") + POOL, web(2, "3"));
        assertThat(seconds(delayed, "TriggeredScaleUp")).containsExactly(100L);
        Result late = holds(
                flags("") + POOL + "steps: [{at: 59s, scale: {target: deployment/web, replicas: 2}}]", web(1, "3"));
        assertThat(seconds(late, "TriggeredScaleUp")).containsExactly(70L);
    }

    @Test
    void backOffDoublesToItsMaximumAndTheNodesComeWhenTheStockoutEnds() {
        Result result =
                holds(flags("") + POOL + "steps: [{at: 0s, stockout: {nodeGroup: pool, for: 80m}}]", web(2, "3"));
        assertThat(seconds(result, "FailedToScaleUpGroup")).containsExactly(10L, 310L, 910L, 2110L, 3910L);
        assertThat(seconds(result, "TriggeredScaleUp")).containsExactly(5710L);
        assertThat(messages(result, "NotTriggerScaleUp"))
                .containsExactly("pod didn't trigger scale-up: 1 in backoff after failed scale-up");
    }

    @ParameterizedTest
    @CsvSource({"3h, 4200", "30m, 3900"})
    void onlyTimeWithoutAFailureResetsTheBackOff(String reset, long thirdAttempt) {
        Result result = holds(flags("node-group-backoff-reset-timeout: " + reset) + POOL + """
            steps:
            - {at: 0s, stockout: {nodeGroup: pool, for: 1m}}
            - {at: 59m, stockout: {nodeGroup: pool, for: 2m}}
            - {at: 3595s, scale: {target: deployment/web, replicas: 3}}\
            """, web(2, "3"));
        assertThat(seconds(result, "TriggeredScaleUp")).containsExactly(310L, thirdAttempt);
    }

    @Test
    void nodesThatNeverComeTimeOutAndAreGivenUp() {
        Result result = holds(
                flags("") + POOL + "steps: [{at: 0s, stockout: {nodeGroup: pool, for: 1m, silent: true}}]",
                web(2, "3"));
        assertThat(messages(result, "ScaleUpTimedOut"))
                .containsExactly("Nodes added to group pool failed to register within 15m0s");
        assertThat(messages(result, "DeleteUnregistered")).containsExactly("Removed unregistered node pool-2");
        assertThat(seconds(result, "TriggeredScaleUp")).containsExactly(10L, 1210L);
        assertThat(ready(result, "web")).isEqualTo(2);
    }

    @Test
    void aYoungNodeThatFailsCountsAsUpcomingUntilItIsFifteenMinutesOld() {
        Result result = holds(
                flags("") + "nodeGroups: [{name: pool, size: 1, maxSize: 3}]\nsteps: [{at: 1m, failNode: young}]",
                web(2, "3") + """

                ---
                apiVersion: v1
                kind: Node
                metadata: {name: young, creationTimestamp: "2025-01-01T00:00:00Z", labels: {towtank/node-group: pool}}
                status: {allocatable: {cpu: 4, memory: 16Gi}}
                """);
        assertThat(seconds(result, "TriggeredScaleUp")).containsExactly(900L);
    }

    @Test
    void anUnhealthyClusterIsNotScaled() {
        Result result = holds(flags("scale-down-enabled: false") + """
            nodeGroups: [{name: a, size: 4}, {name: b, size: 1, maxSize: 9}]
            steps: [{at: 20m, failNode: {selector: towtank/node-group=a}}]\
            """, web(5, "3"));
        assertThat(messages(result, "ClusterUnhealthy")).containsExactly("Cluster is unhealthy");
        assertThat(messages(result, "TriggeredScaleUp")).isEmpty();
        assertThat(notes(result)).contains("causes no scale-up, as too many nodes are not Ready");
    }

    @Test
    void anUnhealthyGroupIsLeftOut() {
        Result result = holds(flags("scale-down-enabled: false") + """
            nodeGroups: [{name: a, size: 4, maxSize: 9}, {name: b, size: 6}]
            steps: [{at: 20m, failNode: {selector: towtank/node-group=a}}]\
            """, web(10, "3"));
        assertThat(messages(result, "NotTriggerScaleUp"))
                .containsExactly(
                        "pod didn't trigger scale-up: 1 max node group size reached, 1 not ready for scale-up");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        max-nodes-total: 3      | 3 | max total nodes in cluster reached
        cores-total: "0:11"     | 2 | 1 max cluster cpu limit reached
        memory-total: "0:64"    | 4 | 1 max cluster memory limit reached
        """)
    void stopsAtTheClustersLimits(String flag, int nodes, String reason) {
        Result result = holds(flags(flag) + POOL, web(9, "3"));
        assertThat(result.simulation().nodes()).hasSize(nodes);
        assertThat(messages(result, "NotTriggerScaleUp")).containsExactly("pod didn't trigger scale-up: " + reason);
    }

    @Test
    void asksForNoMoreAtOnceThanItMay() {
        Result result = holds(flags("max-nodes-per-scaleup: 2, record-duplicated-events: true") + POOL, web(6, "3"));
        assertThat(seconds(result, "TriggeredScaleUp")).containsExactly(10L, 20L, 30L);
        assertThat(messages(result, "ScaledUpGroup"))
                .startsWith(
                        "Scale-up: setting group pool size to 3 instead of 1 (max: 20)",
                        "Scale-up: group pool size set to 3 instead of 1 (max: 20)");
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 3"})
    void reachesTheMinimumOnlyIfAskedTo(boolean enforced, int nodes) {
        Result result = holds(flags("enforce-node-group-min-size: " + enforced)
                + "nodeGroups: [{name: pool, size: 1, minSize: 3, maxSize: 5}]");
        assertThat(result.simulation().nodes()).hasSize(nodes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        least-waste             | small 0->3
        least-nodes,least-waste | large 0->1
        most-pods,least-waste   | small 0->3
        """)
    void eachExpanderOfAChainNarrowsTheChoice(String chain, String choice) {
        Result result = holds(flags("expander: \"" + chain + "\"") + """
            nodeGroups:
            - {name: small, size: 0, maxSize: 9}
            - {name: large, size: 0, maxSize: 9, allocatable: {cpu: "16", memory: 64Gi}}
            - {name: huge, size: 0, maxSize: 9, allocatable: {cpu: "64", memory: 256Gi}}\
            """, web(3, "4"));
        assertThat(messages(result, "TriggeredScaleUp"))
                .singleElement()
                .asString()
                .contains(choice);
    }

    @Test
    void aGroupOfSeveralZonesIsTriedWithASampleNodeFromEach() {
        for (int seed = 1; seed <= 8; seed++) {
            Result result = scenario(
                            flags("scale-down-enabled: false") + """
                                nodeGroups: [{name: pool, size: 2, maxSize: 3, zones: [a, b]}]
                                steps: [{at: 5m, scale: {target: deployment/web, replicas: 2}}]\
                                """,
                            workload("web", 1, "3", "nodeSelector: {topology.kubernetes.io/zone: b},"))
                    .play(seed);
            assertThat(messages(result, "TriggeredScaleUp")).hasSize(1);
        }
    }

    @Test
    void aClusterWithPodsThatNoGroupCanHelpSettlesAndThenCostsTheAutoscalerNothing() {
        Result result = holds(flags("") + POOL, web(1, "64"));
        Simulation sim = result.simulation();
        assertThat(sim.isSettled()).isTrue();
        assertThat(messages(result, "NotTriggerScaleUp"))
                .containsExactly("pod didn't trigger scale-up: 1 Insufficient cpu");
        sim.stopComponent("scheduler");
        sim.runFor(Duration.ofHours(1));
        long handled = sim.service(EventLoop.class).handled();
        sim.runFor(Duration.ofDays(7));
        assertThat(sim.service(EventLoop.class).handled()).isEqualTo(handled);
    }

    @Test
    void aStockoutWithoutAnEndLetsTheClusterSettle() {
        Result result = holds(flags("") + POOL + "steps: [{at: 0s, stockout: {nodeGroup: pool}}]", web(2, "3"));
        assertThat(result.warnings()).isEmpty();
        assertThat(result.endedAt()).isLessThan(Duration.ofMinutes(11));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        scan-intervall: 5s          | did you mean "scan-interval"
        scan-interval: 0s           | at least 1ms
        expander: least-wast        | did you mean "least-waste"
        expander: price             | is not modelled
        expander: "random,priority" | comes after random
        cores-total: "9:1"          | below the minimum
        memory-total: 64            | MIN:MAX
        max-nodes-total: -1         | must not be negative
        """)
    void refusesABadFlagAtItsLine(String flag, String complaint) {
        assertThatThrownBy(() -> scenario(flags(flag) + POOL).play())
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("scenario:5:")
                .hasMessageContaining(complaint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        cluster-name: prod                | the flag cluster-name is not modelled
        expander: priority                | cannot use the ConfigMap kube-system/cluster-autoscaler-priority-expander
        balance-similar-node-groups: true | until balancing-ignore-label names towtank/node-group
        """)
    void warnsOfAFlagWithoutEffect(String flag, String warning) {
        Result result = holds(flags(flag) + POOL, web(2, "3"));
        assertThat(result.warnings()).singleElement().asString().contains(warning);
        assertThat(ready(result, "web")).isEqualTo(2);
    }
}
