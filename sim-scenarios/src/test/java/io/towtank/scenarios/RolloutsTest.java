package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.document;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.towtank.core.Simulation;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.rollouts.Rollouts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RolloutsTest {
    private static final String TEMPLATE = """
        {metadata: {labels: {app: web, rel: one}}, spec: {serviceAccountName: web,
          containers: [{name: c, image: "web:1", resources: {requests: {cpu: 100m}}}]}}""";
    private static final String PAUSED_CANARY =
            "{canary: {steps: [{setWeight: 20}, {pause: {}}, {setWeight: 60}, {pause: {}}]}}";
    private static final String SERVICES = service("live") + service("next");

    private static String service(String name) {
        return document(
                "{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: {app: web}, ports: [{port: 80}]}}"
                        .formatted(name));
    }

    private static String rollout(int replicas, String strategy) {
        return rolloutWith("replicas: %d, strategy: %s, selector: {matchLabels: {app: web}}, template: %s"
                .formatted(replicas, strategy, TEMPLATE));
    }

    private static String rolloutWith(String spec) {
        return document(
                "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, spec: {" + spec + "}}");
    }

    private static Simulation start(long seed, String... documents) {
        Simulation simulation = Simulation.builder()
                .seed(seed)
                .with(NodeGroup.named("pool").size(3).build())
                .add(String.join("", documents))
                .build();
        simulation.runFor(Duration.ofMinutes(1));
        return simulation;
    }

    private static void release(Simulation simulation, Kind<Unstructured> kind, String label) {
        FieldPath path = new FieldPath("spec.template.metadata.labels.rel");
        simulation.server().patch(kind.key("web"), old -> old.withBody(path.with(old.body(), label)));
    }

    /** The ready pods of each release, after that many seconds. */
    private static String after(Simulation simulation, int seconds) {
        simulation.runFor(Duration.ofSeconds(seconds));
        Map<String, Integer> counts = new TreeMap<>();
        simulation.server().list(Kind.POD).stream()
                .filter(pod -> pod.isReady() && pod.isActive())
                .forEach(pod -> counts.merge(String.valueOf(pod.labels().get("rel")), 1, Integer::sum));
        return counts.toString();
    }

    private static Fields status(Simulation simulation) {
        return Objects.requireNonNull(simulation.server().get(Rollouts.KIND.key("web")))
                .status();
    }

    private static List<String> behind(Simulation simulation, String service) {
        return simulation.availability().podsOf(Kind.SERVICE.key(service)).stream()
                .map(pod -> String.valueOf(pod.labels().get("rel")))
                .distinct()
                .toList();
    }

    private static List<String> gaps(Simulation simulation) {
        return simulation.diagnostics().stream()
                .filter(Diagnostic::isGap)
                .map(Diagnostic::code)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aCanaryIsPromotedAbortedAndRetried(long seed) {
        Simulation simulation = start(seed, rollout(10, PAUSED_CANARY));
        release(simulation, Rollouts.KIND, "two");
        assertThat(after(simulation, 3600)).isEqualTo("{one=8, two=2}");
        assertThat(status(simulation).get("phase")).isEqualTo("Paused");
        Rollouts.promote(simulation, "rollout/web");
        assertThat(after(simulation, 60)).isEqualTo("{one=4, two=6}");
        Rollouts.abort(simulation, "rollout/web");
        assertThat(after(simulation, 60)).isEqualTo("{one=10}");
        assertThat(status(simulation).get("phase")).isEqualTo("Degraded");
        Rollouts.retry(simulation, "rollout/web");
        assertThat(after(simulation, 60)).isEqualTo("{one=8, two=2}");
        simulation.scale("rollout/web", 5);
        assertThat(after(simulation, 60)).isEqualTo("{one=4, two=1}");
        release(simulation, Rollouts.KIND, "three");
        assertThat(after(simulation, 60)).isEqualTo("{one=4, three=1}");
        Rollouts.promoteFully(simulation, "rollout/web");
        assertThat(after(simulation, 60)).isEqualTo("{three=5}");
        assertThat(status(simulation).get("phase")).isEqualTo("Healthy");
        assertThat(simulation.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10 | 15 | maxSurge: 25% | {one=9, two=2}
            10 | 41 | maxSurge: 25% | {one=6, two=4}
            10 | 1 | maxSurge: 0 | {one=9, two=1}
            10 | 99 | maxSurge: 0 | {one=1, two=9}
            1 | 20 | maxSurge: 25% | {one=1, two=1}
            10 | 41 | trafficRouting: {} | {one=10, two=5}
            """)
    void aWeightBecomesTheNearestRatio(int replicas, int weight, String option, String pods) {
        Simulation simulation = start(
                1,
                rollout(replicas, "{canary: {%s, steps: [{setWeight: %d}, {pause: {}}]}}".formatted(option, weight)));
        release(simulation, Rollouts.KIND, "two");
        assertThat(after(simulation, 120)).isEqualTo(pods);
        Rollouts.promote(simulation, "rollout/web");
        assertThat(after(simulation, 120)).isEqualTo("{two=" + replicas + "}");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void blueGreenSwitchesItsServiceAndKeepsTheOldPodsAWhile(long seed) {
        Simulation simulation = start(
                seed,
                SERVICES,
                rollout(
                        3,
                        "{blueGreen: {activeService: live, previewService: next, previewReplicaCount: 1, autoPromotionEnabled: false}}"));
        release(simulation, Rollouts.KIND, "two");
        assertThat(after(simulation, 3600)).isEqualTo("{one=3, two=1}");
        assertThat(behind(simulation, "live")).containsExactly("one");
        assertThat(behind(simulation, "next")).containsExactly("two");
        Rollouts.promote(simulation, "rollout/web");
        assertThat(after(simulation, 20)).isEqualTo("{one=3, two=3}");
        assertThat(behind(simulation, "live")).containsExactly("two");
        assertThat(after(simulation, 20)).isEqualTo("{two=3}");
        release(simulation, Rollouts.KIND, "three");
        assertThat(after(simulation, 60)).isEqualTo("{three=1, two=3}");
        Rollouts.abort(simulation, "rollout/web");
        assertThat(after(simulation, 20)).isEqualTo("{three=1, two=3}");
        assertThat(after(simulation, 20)).isEqualTo("{two=3}");
        simulation.scale("rollout/web", 0);
        assertThat(after(simulation, 60)).isEqualTo("{}");
        assertThat(Objects.requireNonNull(simulation.availability().of(Kind.SERVICE.key("live")))
                        .outages())
                .isEmpty();
    }

    @Test
    void blueGreenPromotesItselfAfterItsWait() {
        Simulation simulation = start(1, rollout(2, "{blueGreen: {activeService: live, autoPromotionSeconds: 300}}"));
        release(simulation, Rollouts.KIND, "two");
        assertThat(after(simulation, 320)).isEqualTo("{one=2, two=2}");
        assertThat(after(simulation, 30)).isEqualTo("{two=2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"onsuccess", "progressively"})
    void aRolloutTakesOverFromTheDeploymentThatItRefersTo(String scaleDown) {
        Simulation simulation = start(
                1,
                document(
                        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: "
                                + TEMPLATE + "}}"),
                rolloutWith(
                        "replicas: 5, strategy: %s, workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: %s}"
                                .formatted(PAUSED_CANARY, scaleDown)));
        assertThat(after(simulation, 1)).isEqualTo("{one=5}");
        release(simulation, Kind.DEPLOYMENT, "two");
        assertThat(after(simulation, 60)).isEqualTo("{one=4, two=1}");
        assertThat(gaps(simulation)).isEmpty();
    }

    @Test
    void aRestartReplacesEveryPodAndMakesNoRevision() {
        Result result = Samples.play(
                "steps: [{at: 1m, restart: {target: rollout/web}}]\ninvariants: [{readyPods: rollout/web, min: 3}]",
                rollout(4, PAUSED_CANARY));
        assertThat(result.passed()).isTrue();
        assertThat(Samples.pods(result))
                .hasSize(4)
                .allMatch(pod ->
                        pod.meta().creationTime() > result.simulation().world().startTime());
        assertThat(result.simulation().server().list(Kind.REPLICA_SET)).hasSize(1);
        assertThat(status(result.simulation()).get("phase")).isEqualTo("Healthy");
    }

    @Test
    void anUpdateThatIsStuckAbortsAtItsDeadline() {
        Simulation simulation = start(1, rollout(10, PAUSED_CANARY + ", progressDeadlineAbort: true"));
        FieldPath cpu = new FieldPath("spec.template.spec.containers[0].resources.requests.cpu");
        simulation.server().patch(Rollouts.KIND.key("web"), old -> old.withBody(cpu.with(old.body(), "64")));
        assertThat(after(simulation, 590)).isEqualTo("{one=8}");
        assertThat(after(simulation, 60)).isEqualTo("{one=10}");
    }

    @Test
    void anAnalysisIsAGapOnceItIsReached() {
        Simulation simulation = start(1, rollout(2, "{canary: {steps: [{pause: {duration: 300}}, {analysis: {}}]}}"));
        release(simulation, Rollouts.KIND, "two");
        assertThat(after(simulation, 290)).isEqualTo("{one=2}");
        assertThat(gaps(simulation)).isEmpty();
        assertThat(after(simulation, 60)).isEqualTo("{two=2}");
        assertThat(gaps(simulation)).containsExactly("rollout-analysis");
    }

    @ParameterizedTest
    @CsvSource({"'', 4", "'behaviours: [{selector: app=web, cpu: 100m}]', 8"})
    void anAutoscalerScalesIt(String usage, int pods) {
        Result result = Samples.play("duration: 10m\n" + usage, rollout(4, PAUSED_CANARY), document("""
                    {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 8,
                      targetCPUUtilizationPercentage: 50, scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web}}}"""));
        assertThat(Samples.pods(result)).hasSize(pods);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDumpOfAPausedCanaryStaysAtRest(boolean withReplicaSets) {
        Simulation first = start(1, rollout(10, PAUSED_CANARY));
        release(first, Rollouts.KIND, "two");
        first.runFor(Duration.ofMinutes(5));
        StringBuilder dump = new StringBuilder();
        for (Kind<?> kind : List.of(Kind.NODE, Kind.POD, Kind.REPLICA_SET, Rollouts.KIND)) {
            if (withReplicaSets || !kind.equals(Kind.REPLICA_SET)) {
                first.server()
                        .list(kind)
                        .forEach(object -> dump.append(document(new ObjectMapper()
                                .valueToTree(object.toFields().toMap())
                                .toString())));
            }
        }
        String text = dump.toString();
        for (String hash : List.of("currentPodHash", "stableRS", "currentStepHash")) {
            text = text.replace(status(first).string(hash, ""), "real" + hash.length());
        }
        Simulation second = Simulation.builder().add(text).build();
        List<String> pods =
                second.server().list(Kind.POD).stream().map(Pod::uid).toList();
        assertThat(after(second, 3600)).isEqualTo("{one=8, two=2}");
        assertThat(second.server().list(Kind.POD)).extracting(Pod::uid).isEqualTo(pods);
        Rollouts.promote(second, "rollout/web");
        assertThat(after(second, 60)).isEqualTo("{one=4, two=6}");
    }

    @Test
    void aWrongStepIsRefusedAtItsPlace() {
        assertThatThrownBy(() -> start(1, rollout(1, "{canary: {steps: [{setWeight: 120}]}}")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("spec.strategy.canary.steps[0].setWeight");
    }
}
