package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.autoscaler;
import static io.towtank.plugins.controllers.cluster.Samples.deployment;
import static io.towtank.plugins.controllers.cluster.Samples.get;
import static io.towtank.plugins.controllers.cluster.Samples.machines;
import static io.towtank.plugins.controllers.cluster.Samples.messages;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.pod;
import static io.towtank.plugins.controllers.cluster.Samples.pods;
import static io.towtank.plugins.controllers.cluster.Samples.settle;
import static io.towtank.plugins.controllers.cluster.Samples.settled;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each pod requests 100m of CPU and 100Mi of memory. */
class HorizontalAutoscalerTest {
    private static final String BOUNDS = "minReplicas: 1, maxReplicas: 40";

    private static String metric(String resource, String target) {
        return "{type: Resource, resource: {name: " + resource + ", target: {" + target + "}}}";
    }

    private static String atHalf(String resource) {
        return metric(resource, "type: Utilization, averageUtilization: 50");
    }

    private static Behaviour load(String cpu) {
        return Behaviour.of("app=web").cpu("0").totalCpu(cpu);
    }

    /** The pods are past their first five minutes when the autoscaler arrives. */
    private static Simulation scaling(int replicas, Behaviour behaviour, String spec) {
        Simulation sim = settled(nodes("a", 2) + deployment("web", replicas), behaviour);
        sim.runFor(Duration.ofMinutes(6));
        sim.apply(autoscaler("web", BOUNDS + ", " + spec));
        return sim;
    }

    private static List<Integer> sizes(Simulation sim) {
        return messages(sim, "SuccessfulRescale").stream()
                .map(message -> Integer.parseInt(message.substring("New size: ".length(), message.indexOf(';'))))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"55.9Mi, 10", "56Mi, 12", "45Mi, 10", "44.9Mi, 9"})
    void utilizationIsTruncatedBeforeTheToleranceApplies(String memory, int size) {
        Behaviour each = Behaviour.of("app=web").memory(memory);
        Simulation sim = scaling(
                10,
                each,
                "metrics: [" + atHalf("memory") + "], behavior: {scaleDown: {stabilizationWindowSeconds: 0}}");
        sim.runFor(Duration.ofSeconds(20));
        assertThat(pods(sim)).hasSize(size);
    }

    @Test
    void aRequestOfZeroGivesNoUtilization() {
        Simulation sim = settled(
                nodes("a", 1) + deployment("web", 2).replace("cpu: 100m", "cpu: 0") + autoscaler("web", BOUNDS),
                load("400m"));
        assertThat(sizes(sim)).isEmpty();
        assertThat(messages(sim, "FailedGetResourceMetric"))
                .last()
                .isEqualTo("failed to get cpu utilization: no metrics returned matched known pods");
    }

    /** The values are those of kube-controller-manager 1.34.3. */
    @Test
    void aMetricThatCannotBeReadKeepsItsPlaceAndNoSizeIsDesired() {
        String external = "{type: External, external: {metric: {name: q}, target: {type: Value, value: 1}}}";
        Simulation sim = scaling(
                4, Behaviour.of("app=web").memory("10Mi"), "metrics: [" + external + ", " + atHalf("memory") + "]");
        settle(sim);
        Fields status = Samples.get(sim, Kind.HORIZONTAL_POD_AUTOSCALER, "web").status();
        assertThat(status.integer("desiredReplicas", -1)).isZero();
        assertThat(status.objects("currentMetrics"))
                .extracting(
                        metric -> metric.object("resource").object("current").string("averageValue", "unknown"))
                .containsExactly("unknown", "10Mi");
        assertThat(messages(sim, "FailedComputeMetricsReplicas"))
                .singleElement()
                .asString()
                .startsWith("invalid metrics (1 invalid out of 2), first error is: ");
    }

    @Test
    void withoutBehaviorItAtMostDoublesOrGoesToFour() {
        Simulation sim = scaling(1, load("1000m"), "metrics: [" + atHalf("cpu") + "]");
        settle(sim);
        assertThat(sizes(sim)).startsWith(4, 8);
        assertThat(pods(sim)).hasSize(20);
        assertThat(messages(sim, "SuccessfulRescale").get(0))
                .isEqualTo("New size: 4; reason: cpu resource utilization (percentage of request) above target");
    }

    @Test
    void itShrinksFiveMinutesAfterTheLoadFellHoweverLongItSleptBefore() {
        Simulation sim = scaling(10, load("800m"), "");
        sim.runFor(Duration.ofDays(1));
        machines(sim).add(load("160m"));

        sim.runFor(Duration.ofSeconds(284));
        assertThat(sizes(sim)).isEmpty();
        // The metrics are up to 45 s behind, and one reading may span the fall.
        sim.runFor(Duration.ofSeconds(62));
        assertThat(sizes(sim)).endsWith(2).hasSizeLessThan(3);
    }

    @Test
    void policiesCountFromTheStartOfTheirPeriodAndTheBoldestWins() {
        String policies = "[{type: Pods, value: 2, periodSeconds: 60}, {type: Percent, value: 25, periodSeconds: 60}]";
        Simulation sim = scaling(
                16, load("80m"), "behavior: {scaleDown: {stabilizationWindowSeconds: 0, policies: " + policies + "}}");
        sim.runFor(Duration.ofSeconds(70));
        assertThat(sizes(sim)).containsExactly(12);
        settle(sim);
        assertThat(sizes(sim)).containsExactly(12, 9, 6, 4, 2, 1);
    }

    @Test
    void theHighestOfSeveralMetricsWins() {
        String memory = metric("memory", "type: AverageValue, averageValue: 200Mi");
        Simulation sim = scaling(
                2, load("100m").memory("0").totalMemory("800Mi"), "metrics: [" + atHalf("cpu") + ", " + memory + "]");
        settle(sim);
        assertThat(messages(sim, "SuccessfulRescale"))
                .containsExactly("New size: 4; reason: memory resource above target");
    }

    @Test
    void podsWithoutMetricsAreTakenAsBusyWhenShrinking() {
        Simulation sim = settled(
                nodes("a", 1) + deployment("web", 2), Behaviour.of("app=web").memory("10Mi"));
        sim.apply(nodes("b", 1) + pod("name: far, labels: {app: web}", "nodeName: b-1"));
        settle(sim);
        machines(sim).fail("b-1");
        sim.apply(autoscaler(
                "web",
                BOUNDS + ", metrics: [" + atHalf("memory")
                        + "], behavior: {scaleDown: {stabilizationWindowSeconds: 0}}"));
        sim.runFor(Duration.ofSeconds(20));
        assertThat(sizes(sim)).isEmpty();

        machines(sim).recover("b-1");
        sim.runFor(Duration.ofSeconds(20));
        assertThat(sizes(sim)).containsExactly(1);
    }

    @Test
    void aContainerWithoutARequestIsAnError() {
        Simulation sim =
                settled(nodes("a", 1) + deployment("web", 2).replace("cpu: 100m, ", "") + autoscaler("web", BOUNDS));
        // As upstream, the first complaints are that the pods have no metrics, and are not Ready.
        assertThat(messages(sim, "FailedGetResourceMetric"))
                .hasSize(3)
                .last()
                .asString()
                .startsWith("failed to get cpu utilization: missing request for cpu in container c of Pod web-");
    }

    @Test
    void theLastReadingStaysWhenTheTargetGoes() {
        Simulation sim = scaling(2, load("160m"), "");
        settle(sim);
        Fields reading =
                Samples.get(sim, Kind.HORIZONTAL_POD_AUTOSCALER, "web").status().without("conditions");
        Samples.delete(sim, Kind.DEPLOYMENT, "web");
        settle(sim);
        assertThat(messages(sim, "FailedGetScale")).isNotEmpty();
        assertThat(reading.keys()).contains("currentReplicas", "currentMetrics");
        assertThat(Samples.get(sim, Kind.HORIZONTAL_POD_AUTOSCALER, "web")
                        .status()
                        .without("conditions"))
                .isEqualTo(reading);
    }

    @Test
    void aTargetAtZeroIsLeftAlone() {
        Simulation sim = settled(nodes("a", 1) + deployment("web", 0) + autoscaler("web", BOUNDS));
        assertThat(pods(sim)).isEmpty();
        assertThat(get(sim, Kind.HORIZONTAL_POD_AUTOSCALER, "web").conditions().all())
                .extracting(Condition::reason)
                .contains("ScalingDisabled");
    }

    @Test
    void aMetricThatIsNotModelledWarnsAndBlocksShrinking() {
        String external = "{type: External, external: {metric: {name: queue}, target: {type: Value, value: 5}}}";
        Simulation sim = scaling(5, load("10m"), "metrics: [" + atHalf("cpu") + ", " + external + "]");
        settle(sim);
        assertThat(pods(sim)).hasSize(5);
        assertThat(sim.warnings()).anyMatch(warning -> warning.contains("metric of type External"));
    }

    @Test
    void twoAutoscalersOnOneTargetBothGiveUpUntilOneIsDeleted() {
        Simulation sim = scaling(5, load("400m"), "");
        sim.apply(autoscaler("web", BOUNDS).replace("metadata: {name: web}", "metadata: {name: twin}"));
        settle(sim);
        machines(sim).add(load("800m"));
        settle(sim);
        assertThat(pods(sim)).hasSize(5);
        assertThat(messages(sim, "AmbiguousSelector")).isNotEmpty();

        sim.server().delete(Kind.HORIZONTAL_POD_AUTOSCALER.key("twin"), Deletion.DEFAULT);
        settle(sim);
        assertThat(pods(sim)).hasSize(10);
    }

    @Test
    void aPodThatIsRelabelledIntoAnotherSelectorStopsBothAutoscalers() {
        Simulation sim = scaling(5, load("400m"), "");
        sim.apply(deployment("api", 1).replace("app:", "tier:") + autoscaler("api", BOUNDS));
        settle(sim);
        assertThat(messages(sim, "AmbiguousSelector")).isEmpty();

        sim.server()
                .patch(
                        pods(sim).stream()
                                .filter(pod -> pod.name().startsWith("web"))
                                .findFirst()
                                .orElseThrow(),
                        pod -> pod.withMeta(pod.meta().withLabels(pod.labels().with("tier", "api"))));
        settle(sim);
        for (String name : List.of("web", "api")) {
            assertThat(get(sim, Kind.HORIZONTAL_POD_AUTOSCALER, name)
                            .conditions()
                            .all())
                    .extracting(Condition::reason)
                    .contains("AmbiguousSelector");
        }
    }

    @Test
    void aCustomResourceIsScaledThroughThePathsOfItsDefinition() {
        String scale =
                "{specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.pods}";
        Simulation sim = settled(
                nodes("a", 1)
                        + Samples.object(
                                "apiextensions.k8s.io/v1",
                                "CustomResourceDefinition",
                                "name: fleets.example.com",
                                "spec: {group: example.com, scope: Namespaced, names: {kind: Fleet, plural: fleets},"
                                        + " versions: [{name: v1, served: true, storage: true, subresources: {scale: "
                                        + scale
                                        + "}}]}")
                        + Samples.object(
                                "example.com/v1", "Fleet", "name: web", "spec: {size: 1}, status: {pods: app=web}")
                        + pod("name: p, labels: {app: web}", "")
                        + autoscaler("web", BOUNDS).replace("apps/v1, kind: Deployment", "example.com/v1, kind: Fleet"),
                load("100m"));

        assertThat(get(sim, Kind.namespaced("example.com/v1", "Fleet"), "web")
                        .spec()
                        .number("size"))
                .isEqualTo(2);
    }

    @Test
    void itsOwnToleranceIsBehindAGateThatIsOff() {
        Simulation sim = scaling(
                10,
                Behaviour.of("app=web").memory("54Mi"),
                "metrics: [" + atHalf("memory") + "], behavior: {scaleUp: {tolerance: 10m}}");
        settle(sim);

        assertThat(pods(sim)).hasSize(10);
        assertThat(sim.warnings()).singleElement().asString().contains("own tolerance has no effect");
    }

    @Test
    void autoscalersOfDifferentTargetsBothGiveUpWhileTheySharePods() {
        String canary = deployment("canary", 1).replace("{app: canary}", "{app: web, track: canary}");
        Simulation sim = settled(
                nodes("a", 2)
                        + deployment("web", 2)
                        + canary
                        + autoscaler("web", BOUNDS)
                        + autoscaler("canary", BOUNDS),
                load("400m"));
        assertThat(sizes(sim)).isEmpty();
        assertThat(sim.server().list(Kind.HORIZONTAL_POD_AUTOSCALER))
                .extracting(each -> each.conditions().get("ScalingActive"))
                .extracting("reason")
                .containsExactly("AmbiguousSelector", "AmbiguousSelector");

        sim.delete("deployment/canary");
        settle(sim);
        assertThat(pods(sim)).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({"Failed, false", "Running, true"})
    void aFailedOrTerminatingPodWithoutARequestStopsIt(String phase, boolean deleted) {
        Simulation sim = scaling(2, load("400m"), "");
        sim.apply(Samples.object(
                "v1",
                "Pod",
                "name: old, labels: {app: web}, finalizers: [example.com/hold]",
                "spec: {nodeName: a-1, restartPolicy: Never, containers: [{name: c, image: i}]}, status: {phase: "
                        + phase + "}"));
        if (deleted) {
            sim.delete("pod/old");
        }
        settle(sim);
        assertThat(sizes(sim)).isEmpty();
        assertThat(messages(sim, "FailedGetResourceMetric"))
                .anyMatch(message -> message.endsWith("missing request for cpu in container c of Pod old"));
    }
}
