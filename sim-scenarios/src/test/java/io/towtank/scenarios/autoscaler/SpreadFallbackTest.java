package io.towtank.scenarios.autoscaler;

import static io.towtank.scenarios.autoscaler.Runs.messages;
import static io.towtank.scenarios.autoscaler.Runs.pods;
import static io.towtank.scenarios.autoscaler.Runs.ready;
import static io.towtank.scenarios.autoscaler.Runs.seconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.journal.Change;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Provisioning;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Variants of the bundled stockout: nine replicas over three zones, of which one is full and cannot grow. */
class SpreadFallbackTest {
    private static final String CRITERIA = "[NodeProvisioningFailed]";
    private static final String AUTOSCALER = "  autoscaler: {}\n";
    private static final String STOCKOUT = "    - {at: 0s, stockout: {zone: c}}\n";

    private static Scenario variant(String... pairs) {
        return Runs.variant("spread-falls-back", pairs);
    }

    private static Scenario withTimeout(Scenario scenario, String timeout) {
        return scenario.with(Manifests.parse("""
            apiVersion: kubescheduler.config.k8s.io/v1
            kind: KubeSchedulerConfiguration
            profiles: [{pluginConfig: [{name: PodTopologySpread, args: {scaleupTimeout:\
            """ + " " + timeout + "}}]}]", "configuration"));
    }

    /** The statuses that the condition took in turn, on the last pod to be bound. */
    private static List<String> reports(Result result) {
        List<String> statuses = new ArrayList<>();
        var bindings = Runs.events(result, "Scheduled");
        var last = bindings.get(bindings.size() - 1).about();
        for (var entry : result.simulation().journal().entries()) {
            if (entry instanceof Change change
                    && change.after() instanceof Pod pod
                    && pod.key().equals(last)
                    && entry.actor().equals("autoscaler")) {
                Condition condition = Provisioning.conditionOf(pod);
                statuses.add(condition == null ? "absent" : condition.status());
            }
        }
        return statuses;
    }

    @ParameterizedTest
    @ValueSource(strings = {"NodeProvisioningFailed", "ScaleUpFailed"})
    void allNineRunOnceTheAutoscalerHasNoOptionLeft(String criterion) {
        Result result = variant(CRITERIA, "[" + criterion + "]").play();
        assertThat(ready(result, "web")).isEqualTo(9);
        assertThat(seconds(result, "Scheduled")).containsExactly(0L, 20L);
        assertThat(reports(result)).containsExactly("False");
    }

    @Test
    void withoutTheGateTheFieldOnlyEarnsAWarning() {
        Result result = variant("FallbackMode: true", "FallbackMode: false").play();
        assertThat(ready(result, "web")).isEqualTo(2);
        assertThat(result.warnings()).singleElement().asString().contains("fallbackCriteria has no effect");
        assertThat(pods(result, "web")).allMatch(pod -> Provisioning.conditionOf(pod) == null);
    }

    @Test
    void withoutTheGateThereIsNothingForTheAutoscalerToIgnore() {
        Result result = variant(
                        "FallbackMode: true",
                        "FallbackMode: false",
                        AUTOSCALER,
                        "  autoscaler: {spreadFallback: ignore}\n")
                .play();
        assertThat(result.warnings()).anyMatch(text -> text.contains("spreadFallback has no effect"));
    }

    @Test
    void aSilentAutoscalerHoldsThePodsUntilTheFirstHintAfterTheTimeout() {
        Scenario silent = variant(AUTOSCALER, "");
        assertThat(ready(silent.play(), "web")).isEqualTo(2);
        Result result = withTimeout(silent, "100s").play();
        assertThat(seconds(result, "Scheduled")).containsExactly(0L, 120L);
        assertThat(pods(result, "web"))
                .hasSize(9)
                .allMatch(pod -> pod.isReady() && Provisioning.conditionOf(pod) == null);
    }

    @Test
    void theTimeoutHoldsWhileANodeIsSaidToBeOnItsWay() {
        Result result = withTimeout(variant("{zone: c}", "{zone: c, silent: true}"), "3m")
                .play();
        assertThat(seconds(result, "Scheduled")).containsExactly(0L, 180L);
        assertThat(reports(result)).containsExactly("True");
    }

    @Test
    void theConditionCountsUnderItsOldNameToo() {
        Result result = variant(AUTOSCALER, "", STOCKOUT, """
                - {at: 50s, patch: {target: pod, selector: app=web, strategic: {status: {conditions: [{type: TriggeredScaleUp, status: "False"}]}}}}
            """).play();
        assertThat(seconds(result, "Scheduled")).containsExactly(0L, 50L);
    }

    @Test
    void failedPreemptionBeatsTheAutoscalerToThePods() {
        Result result = variant(CRITERIA, "[NodeProvisioningFailed, PreemptionFailed]", STOCKOUT, "")
                .play();
        assertThat(ready(result, "web")).isEqualTo(9);
        assertThat(messages(result, "TriggeredScaleUp")).isEmpty();
    }

    @Test
    void preemptionThatWorksKeepsTheSpread() {
        Result result = variant(
                        CRITERIA,
                        "[PreemptionFailed]",
                        "replicas: 9",
                        "replicas: 3",
                        "      topologySpread",
                        "      priorityClassName: system-cluster-critical\n      topologySpread")
                .play();
        assertThat(pods(result, "web"))
                .extracting(Pod::nodeName)
                .containsExactlyInAnyOrder("zone-a-1", "zone-b-1", "zone-c-1");
    }

    /** The pods lack CPU everywhere, and fall back all the same: the first room that comes takes them all. */
    @Test
    void aFailureForAnotherReasonRelaxesTheSpreadNeedlessly() {
        String spec = """
            featureGates: {PodTopologySpreadFallbackMode: true}
            autoscaler: {}
            nodeGroups: [{name: pool, size: 2, zones: [a, b]}]
            steps:
            - {at: 1s, scale: {target: deployment/web, replicas: 4}}
            - {at: 1m, scale: {target: deployment/hog, replicas: 1}}
            - {at: 2m, scale: {target: deployment/hog, replicas: 0}}
            - {at: end, expect: {pods: {selector: app=web, ready: true}, count: 4}}
            - {at: end, expect: {skew: {selector: app=web, topologyKey: topology.kubernetes.io/zone},\
            """;
        String spread =
                "topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable:"
                        + " DoNotSchedule, labelSelector: {matchLabels: {app: web}}, fallbackCriteria: ";
        String hog = Runs.workload("hog", 2, "4", "");
        Runs.holds(spec + " min: 4}}", hog, Runs.workload("web", 0, "1", spread + CRITERIA + "}],"));
        Runs.holds(spec + " max: 0}}", hog, Runs.workload("web", 0, "1", spread + "[]}],"));
    }

    /** Each node holds one pod, so the third needs a new node even when it has fallen back. */
    @ParameterizedTest
    @CsvSource({"follow, zone-[ab]-2, 'False,True,False'", "ignore, zone-c-2, 'False,True'"})
    void theAutoscalerFallsBackTooOrWaitsForTheZoneAndFlipsTheConditionBack(String mode, String node, String reports) {
        Result result = variant(
                        AUTOSCALER,
                        "  autoscaler: {spreadFallback: " + mode + "}\n",
                        "replicas: 9",
                        "replicas: 3",
                        "cpu: 500m",
                        "cpu: 3500m",
                        "{zone: c}",
                        "{zone: c, for: 10m}")
                .play();
        assertThat(pods(result, "web"))
                .filteredOn(pod -> pod.nodeName().matches(node))
                .hasSize(1);
        assertThat(String.join(",", reports(result))).isEqualTo(reports);
    }

    @Test
    void theFieldSurvivesTheTripThroughFabric8() {
        Simulation sim = variant().start(1).simulation();
        Deployment web = sim.get(Deployment.class, "default", "web").orElseThrow();
        Simulation other = Simulation.builder().add(web).build();
        other.runUntilSettled();
        assertThat(other.pods()
                        .get(0)
                        .getSpec()
                        .getTopologySpreadConstraints()
                        .get(0)
                        .getAdditionalProperties())
                .containsEntry("fallbackCriteria", List.of("NodeProvisioningFailed"));
    }

    @ParameterizedTest
    @CsvSource({
        "[NodeProvisioningFailed], [NodeProvisionFailed], NodeProvisionFailed",
        "DoNotSchedule, ScheduleAnyway, may be set only if",
        "FallbackMode, Fallback, unknown feature gate"
    })
    void refusesAMistakeAtItsLine(String right, String wrong, String complaint) {
        assertThatThrownBy(() -> variant(right, wrong).play())
                .hasMessageMatching("scenario:\\d+:\\d+: .*" + complaint + ".*");
    }
}
