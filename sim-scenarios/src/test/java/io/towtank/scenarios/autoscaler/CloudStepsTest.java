package io.towtank.scenarios.autoscaler;

import static io.towtank.scenarios.autoscaler.Runs.holds;
import static io.towtank.scenarios.autoscaler.Runs.scenario;
import static io.towtank.scenarios.autoscaler.Runs.web;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.towtank.core.Simulation;
import io.towtank.core.cloud.Interruptions;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.kubelet.Stockout;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Why;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudStepsTest {
    private static final String POOL = "nodeGroups: [{name: pool, size: 3, zones: [a, b, c], price: 1}]\n";

    private static final String NODE_POOL = Samples.document(
            "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec:"
                    + " {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: c}, requirements: []}}}}");

    private static String budget(String name, int minAvailable) {
        return Samples.document("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " + name
                + "}, spec: {minAvailable: " + minAvailable + ", selector: {matchLabels: {app: web}}}}");
    }

    private static List<String> nodes(Simulation simulation) {
        return simulation.server().list(Kind.NODE).stream()
                .map(node -> node.name() + " " + NodeGroup.zoneOf(node))
                .toList();
    }

    @Test
    void anInterruptedMachineIsReplacedInItsZoneAndBilledUntilItGoes() {
        Result result = holds(POOL + """
                duration: 1h
                steps:
                  - {at: 1m, interruptNode: pool-2}
                  - {at: 179s, expect: {object: node/pool-2, exists: true}}
                  - {at: 181s, expect: {object: node/pool-2, exists: false}}
                """, web(3, "1"));

        assertThat(nodes(result.simulation())).containsExactly("pool-1 a", "pool-3 c", "pool-4 b");
        assertThat(result.bills().get(0).cost()).isCloseTo(3, within(1e-9));
        assertThat(Why.of(result.simulation(), "node/pool-4").toText())
                .contains("interruptNode", "in the place of pool-2");
        Pod moved = Runs.pods(result, "web").stream()
                .max(Comparator.comparingLong(pod -> pod.meta().creationTime()))
                .orElseThrow();
        assertThat(Why.of(result.simulation(), moved.key()).toText()).contains("the cloud took the machine back");
    }

    @Test
    void aReplacementWaitsForTheEndOfAStockout() {
        holds(POOL + """
                steps:
                  - {at: 0s, stockout: {nodeGroup: pool, for: 30m}}
                  - {at: 1m, interruptNode: {node: pool-1, notice: 0s}}
                  - {at: 30m, expect: {nodes: {}, count: 2}}
                  - {at: end, expect: {nodes: {name: pool-4, ready: true}, count: 1}}
                """);
    }

    @Test
    void aFailedZoneGivesNoMachinesAndARepairTurnsToAnother() {
        Result result = holds("""
                nodeGroups: [{name: pool, size: 3, zones: [a, b], repairAfter: 10m}]
                steps:
                  - {at: 1m, failZone: b}
                  - {at: 3m, recoverZone: b}
                  - {at: 20m, failZone: b}
                  - {at: 30m, expect: {object: node/pool-2, exists: true}}
                """);

        assertThat(nodes(result.simulation())).containsExactly("pool-1 a", "pool-3 a", "pool-4 a");
    }

    @Test
    void theAutoscalerTriesAgainOnceAnEmptyZoneHasRecovered() {
        holds("""
                autoscaler: {}
                nodeGroups: [{name: pool, size: 0, maxSize: 2, zones: [a]}]
                steps:
                  - {at: 0s, failZone: a}
                  - {at: 2m, expect: {nodes: {}, count: 0}}
                  - {at: 2m, recoverZone: a}
                  - {at: end, expect: {pods: {ready: true}, count: 1}}
                """, web(1, "1"));
    }

    @Test
    void interruptionsStrikeSpotMachinesAtTheirRate() {
        Simulation simulation = Simulation.builder()
                .with(
                        NodeGroup.named("spot")
                                .size(20)
                                .label("karpenter.sh/capacity-type", "spot")
                                .build(),
                        NodeGroup.named("steady").build(),
                        Interruptions.afterMeanLifetime(Duration.ofHours(4)))
                .build();
        simulation.runFor(Duration.ofHours(24));

        Cloud cloud = simulation.service(Cloud.class);
        int newest = cloud.instances("spot").stream()
                .mapToInt(machine -> Integer.parseInt(machine.name().substring("spot-".length())))
                .max()
                .orElseThrow();
        // 20 machines live 6 lifetimes each, give or take three standard deviations.
        assertThat(newest - 20).isCloseTo(120, within(33));
        assertThat(cloud.targetSize("spot")).isEqualTo(20);
        assertThat(cloud.instances("steady")).extracting(Cloud.Instance::name).containsExactly("steady-1");
    }

    @ParameterizedTest
    @CsvSource({"1, 0", "0, 1", "2, 1", "9, 0"})
    void anUpgradeKeepsToItsLimitsAndToTheBudget(int surge, int unavailable) {
        for (long seed = 1; seed <= 5; seed++) {
            Result result = Scenario.parse(Samples.text(
                            POOL + """
                    invariants:
                      - min-ready=deployment/web:2
                      - {nodes: {}, count: {max: %d}}
                      - {nodes: {ready: true, unschedulable: false}, count: {min: %d}}
                    steps: [{at: 1m, replaceNodes: {nodeGroup: pool, maxSurge: %d, maxUnavailable: %d}}]
                    """.formatted(3 + surge, 3 - unavailable, surge, unavailable),
                            web(3, "1"),
                            budget("web", 2)))
                    .play(seed);

            assertThat(result.failures()).isEmpty();
            assertThat(result.warnings()).isEmpty();
            assertThat(nodes(result.simulation()))
                    .allMatch(node -> node.matches("pool-[456] ."))
                    .extracting(node -> node.charAt(7))
                    .containsExactlyInAnyOrder('a', 'b', 'c');
        }
    }

    @Test
    void aNodeThatIsInterruptedDuringItsUpgradeIsReplacedOnce() {
        Result result = holds(POOL + """
                steps:
                  - {at: 1m, replaceNodes: {nodeGroup: pool}}
                  - {at: 70s, interruptNode: {node: pool-1, notice: 0s}}
                """);

        assertThat(nodes(result.simulation())).containsExactly("pool-4 a", "pool-5 b", "pool-6 c");
    }

    @Test
    void anUpgradeFromJavaIsAWarningUntilItIsDone() {
        Simulation simulation = Simulation.builder()
                .with(NodeGroup.named("pool").size(2).build())
                .build();
        simulation.service(Cloud.class).add(Stockout.ofNodeGroup("pool").lasting(Duration.ofHours(1)));
        simulation.replaceNodes("pool", 1, 0);
        simulation.runFor(Duration.ofMinutes(30));
        assertThat(simulation.warnings()).singleElement().asString().contains("node pool-1: the cloud has no machine");

        simulation.runUntilSettled();
        assertThat(simulation.warnings()).isEmpty();
        assertThat(nodes(simulation)).containsExactly("pool-3 null", "pool-4 null");
    }

    @Test
    void surviveUpgradeNamesWhatBlocksItAndWhatGoesDown() {
        assertThat(upgrade(POOL, web(3, "1"), budget("web", 2)).survived()).isTrue();
        assertThat(upgrade(POOL, web(3, "1"), budget("web", 3)).toText())
                .contains(
                        "PodDisruptionBudget default/web blocks",
                        "stops at node pool-1",
                        "kept its pods [1]",
                        "NOT SURVIVED");
        assertThat(upgrade(POOL, web(3, "1"), budget("one", 1), budget("two", 1))
                        .toText())
                .contains("several PodDisruptionBudgets", "NOT SURVIVED");
        assertThat(upgrade(POOL, web(1, "1")).toText()).contains("no pod served for a time", "NOT SURVIVED");

        Survival noStock = upgrade(POOL + "steps: [{at: 0s, stockout: {nodeGroup: pool}}]", web(3, "1"));
        assertThat(noStock.survived()).isFalse();
        assertThat(noStock.losses().get(0).blockedBy()).contains("node pool-1: the cloud has no machine to replace it");
    }

    @Test
    void surviveUpgradeLetsTheNodesOfANodePoolDrift() {
        String types =
                "instanceTypes: [{name: m, capacity: {cpu: 4, memory: 16Gi}, offerings: [{zone: a, price: 1}]}]\n";

        assertThat(upgrade(types, NODE_POOL, web(2, "3"), budget("web", 1)).toText())
                .contains("deployment/web", "\nSURVIVED");
        assertThat(upgrade(types, NODE_POOL, web(2, "3"), budget("web", 2)).toText())
                .contains("the upgrade stops at node", "default/web", "NOT SURVIVED");
    }

    @Test
    void karpenterTriesAgainOnceAnEmptyZoneHasRecovered() {
        holds("""
                instanceTypes: [{name: m, capacity: {cpu: 4, memory: 16Gi}, offerings: [{zone: a, price: 1}]}]
                steps:
                  - {at: 0s, failZone: a}
                  - {at: 22m, expect: {nodes: {}, count: 0}}
                  - {at: 22m, recoverZone: a}
                  - {at: end, expect: {pods: {ready: true}, count: 1}}
                """, NODE_POOL, web(1, "1"));
    }

    private static Survival upgrade(String spec, String... documents) {
        return WhatIf.of(Scenario.parse(Samples.text(spec, documents))).surviveUpgrade();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            steps: [{at: 1m, failZone: d}]                                  | unknown zone "d"
            steps: [{at: 1m, replaceNodes: {nodeGroup: poll}}]              | unknown node group "poll"
            steps: [{at: 1m, replaceNodes: {nodeGroup: pool, maxSurge: 0}}] | must not be 0
            interruptions: [{meanLifetime: 0s}]                             | must be above 0
            instanceTypes: [{name: m, capacity: {cpu: 1}, offerings: [{zone: a, price: -1}]}] | not negative
            instanceTypes: [{name: m 5, capacity: {cpu: 1}, offerings: [{zone: a, price: 1}]}] | a valid label
            """)
    void refusesWhatCannotBeMeant(String spec, String complaint) {
        assertThatThrownBy(() -> scenario(POOL + spec).play())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(complaint);
    }
}
