package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.edited;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundled incidents about budgets and autoscalers, each played again with its cure. */
class DisruptionIncidentsTest {
    @ParameterizedTest
    @ValueSource(strings = {"budget-blocks-drain", "apply-resets-hpa"})
    void theIncidentHappensWhateverTheSeed(String name) {
        Scenario scenario = Scenario.bundled(name);
        for (long seed = 1; seed <= 10; seed++) {
            assertThat(scenario.play(seed).failures()).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void alwaysAllowingUnhealthyPodsToGoLetsTheDrainFinish() {
        assertThat(Scenario.bundled("budget-blocks-drain").play().warnings())
                .anyMatch(warning -> warning.contains("did not finish"));

        Result cured = edited(
                        "budget-blocks-drain",
                        "  minAvailable: 1\n",
                        "  minAvailable: 1\n  unhealthyPodEvictionPolicy: AlwaysAllow\n")
                .play();

        assertThat(cured.simulation().pods())
                .noneMatch(pod -> "node-1".equals(pod.getSpec().getNodeName()));
        assertThat(cured.warnings()).noneMatch(warning -> warning.contains("did not finish"));
    }

    @Test
    void aManifestWithoutReplicasLeavesTheAutoscalersSizeAlone() {
        Simulation cured =
                edited("apply-resets-hpa", "replicas: 1\n", "\n").play().simulation();

        assertThat(cured.pods()).hasSize(5);
        assertThat(cured.journal().removals()).isEmpty();
    }

    @Test
    void aRuleInTheScenarioTurnsAConditionIntoATaint() {
        Result result = Scenario.parse("""
            apiVersion: towtank/v1
            kind: Scenario
            spec:
              nodeGroups: [{name: node, size: 1, allocatable: {cpu: "2", memory: 4Gi, pods: "110"}}]
              controllers:
                conditionTaints:
                  - {condition: KernelDeadlock, taint: {key: example.com/deadlock, effect: NoExecute}}
              steps:
                - {at: 1m, expect: {pods: {ready: true}, count: 1}}
                - {at: 1m, setCondition: {node: node-1, type: KernelDeadlock}}
                - {at: 2m, expect: {events: {reason: TaintManagerEviction}, count: 1}}
                - {at: 2m, setCondition: {node: node-1, type: KernelDeadlock, status: False}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}
            """).play();

        assertThat(result.failures()).isEmpty();
        assertThat(result.simulation().pods()).isEmpty();
        assertThat(result.simulation().nodes().get(0).getSpec().getTaints()).isEmpty();
    }
}
