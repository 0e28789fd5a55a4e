package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.engine.Range;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.karpenter.KarpenterSettings;
import io.towtank.scenarios.report.Why;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** What the recordings of Karpenter do not show: dumps, the cloud's faults, explanations and gaps. */
class KarpenterTest {
    private static final String TYPES = """
            apiVersion: towtank/v1
            kind: Scenario
            spec:
              instanceTypes:
                - name: small
                  capacity: {cpu: 2, memory: 8Gi}
                  offerings: [{zone: a, price: 0.1}, {zone: b, price: 0.11}, {zone: a, capacityType: spot, price: 0.04}]
                - {name: large, capacity: {cpu: 8, memory: 32Gi}, offerings: [{zone: a, price: 0.4}]}
            """;
    private static final String POOL = """
            ---
            apiVersion: karpenter.sh/v1
            kind: NodePool
            metadata: {name: default, annotations: {karpenter.sh/nodepool-hash: "1"}}
            spec: {template: {spec: {nodeClassRef: {group: example.com, kind: NodeClass, name: default}}}}
            """;
    private static final String WEB = """
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 1}}}]}
            """;

    private static Simulation play(String steps, String... documents) {
        return Scenario.parse(TYPES + "  steps: [" + steps + "]\n" + String.join("", documents))
                .play()
                .simulation();
    }

    private static String node(String type, String capacityType) {
        return """
                ---
                apiVersion: v1
                kind: Node
                metadata:
                  name: given
                  labels:
                    karpenter.sh/nodepool: default
                    karpenter.sh/capacity-type: %s
                    node.kubernetes.io/instance-type: %s
                    topology.kubernetes.io/zone: a
                spec: {providerID: "cloud://1"}
                status: {allocatable: {cpu: 2, memory: 8Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}
                """.formatted(capacityType, type);
    }

    private static String claim(String hash) {
        return """
                ---
                apiVersion: karpenter.sh/v1
                kind: NodeClaim
                metadata:
                  name: default-abcde
                  labels: {karpenter.sh/nodepool: default}
                  annotations: {karpenter.sh/nodepool-hash: "%s"}
                  finalizers: [karpenter.sh/termination]
                spec: {nodeClassRef: {group: example.com, kind: NodeClass, name: default}}
                status: {providerID: "cloud://1", conditions: [{type: Launched, status: "True"}]}
                """.formatted(hash);
    }

    @Test
    void settingsFromJavaSayHowLongAMachineTakes() {
        Scenario scenario = Scenario.parse(TYPES + "  timing: {preset: instant}\n" + POOL + WEB);
        KarpenterSettings usual = KarpenterSettings.of(Map.of());
        KarpenterSettings slow = usual.withProvisioning(Range.ofMillis(300_000, 300_000));

        assertThat(readyAt(scenario.with(slow)) - readyAt(scenario.with(usual))).isEqualTo(Times.seconds(300 - 90));
    }

    private static long readyAt(Scenario scenario) {
        return Objects.requireNonNull(
                        onlyNode(scenario.play().simulation()).conditions().get("Ready"))
                .since();
    }

    private static Node onlyNode(Simulation simulation) {
        assertThat(simulation.server().list(Kind.POD)).singleElement().matches(Pod::isReady);
        List<Node> nodes = simulation.server().list(Kind.NODE);
        assertThat(nodes).hasSize(1);
        return nodes.get(0);
    }

    @Test
    void aTypeThatNamesNoDiskHasTheDefaultOne() {
        String scratch = WEB.replace("{cpu: 1}", "{ephemeral-storage: 90Gi}");

        assertThat(play("", POOL, scratch).server().list(Kind.NODE)).hasSize(1);
        assertThat(play("", POOL, scratch.replace("90Gi", "101Gi")).server().list(Kind.NODE))
                .isEmpty();
    }

    @Test
    void explainsALaunchAndWhyTheNodeStaysAndThenRests() {
        Simulation simulation = play("", POOL, WEB);
        assertThat(Why.of(simulation, onlyNode(simulation).key()).toText(TextOption.ALL))
                .contains("needs a new node for the pod default/web-", "launched as small, spot", "stays: SpotToSpot");
        long entries = simulation.journal().lastId();
        simulation.runFor(Duration.ofDays(7));
        assertThat(simulation.journal().lastId()).isEqualTo(entries);
    }

    @Test
    void aGivenNodeWithoutAClaimIsConsolidated() {
        Simulation simulation = play("", POOL, node("large", "on-demand"), WEB);
        assertThat(onlyNode(simulation).labels().get("node.kubernetes.io/instance-type"))
                .isEqualTo("small");
        assertThat(Why.of(simulation, "node/given").toText(TextOption.ALL))
                .contains("one new small, for 0.0400 an hour instead of 0.4000");
    }

    @Test
    void aBudgetThatLetsUnhealthyPodsGoHoldsANodeOnlyWhileItsPodIsReady() {
        String budget = """
                ---
                apiVersion: policy/v1
                kind: PodDisruptionBudget
                metadata: {name: web}
                spec: {minAvailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
                """;
        String ailing = WEB.replace("image: web,", "image: web, readinessProbe: {tcpSocket: {port: 80}},")
                .replace("metadata: {labels:", "metadata: {annotations: {towtank/unhealthy-after: 20m}, labels:");
        Simulation simulation = Scenario.parse(TYPES + POOL + node("large", "on-demand") + ailing + budget)
                .start(1)
                .simulation();

        simulation.runFor(Duration.ofMinutes(15));
        assertThat(onlyNode(simulation).name()).isEqualTo("given");
        simulation.runFor(Duration.ofMinutes(15));
        assertThat(onlyNode(simulation).name()).startsWith("default-");
    }

    @Test
    void aGivenClaimDriftsOnlyIfItsHashIsNotThatOfItsPool() {
        assertThat(onlyNode(play("", POOL, node("small", "spot"), claim("1"), WEB))
                        .name())
                .isEqualTo("given");
        assertThat(onlyNode(play("", POOL, node("small", "spot"), claim("2"), WEB))
                        .name())
                .startsWith("default-");
    }

    @Test
    void anInterruptedOfferingIsLeftOutOfTheReplacement() {
        Simulation simulation = Scenario.parse(
                        TYPES + "  steps: [{at: 10m, interruptNode: given}]\n" + POOL + node("small", "spot") + WEB)
                .start(1)
                .simulation();
        simulation.runFor(Duration.ofSeconds(600 + 150));
        assertThat(onlyNode(simulation).labels().get("karpenter.sh/capacity-type"))
                .isEqualTo("on-demand");
    }

    @Test
    void aLostZoneGivesNoMachine() {
        Simulation simulation = play("{at: 0s, failZone: a}", POOL, WEB);
        assertThat(onlyNode(simulation).labels().get("topology.kubernetes.io/zone"))
                .isEqualTo("b");
    }

    @Test
    void whatIsNotModelledOfAPoolIsAGap() {
        assertThat(play("", POOL.replace("spec: {template", "spec: {replicas: 3, template"))
                        .warnings())
                .anyMatch(warning -> warning.contains("spec.replicas is not modelled"));
    }

    @Test
    void anInvalidPoolIsRefusedAtItsField() {
        assertThatThrownBy(() -> play(
                        "", POOL.replace("spec: {template", "spec: {disruption: {budgets: [{nodes: all}]}, template")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("spec.disruption.budgets[0].nodes: must be a number of nodes");
    }
}
