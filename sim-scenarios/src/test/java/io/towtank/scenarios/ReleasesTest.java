package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.onPool;
import static io.towtank.scenarios.Samples.play;
import static io.towtank.scenarios.ScalingSamples.QUEUE;
import static io.towtank.scenarios.ScalingSamples.codes;
import static io.towtank.scenarios.ScalingSamples.hpa;
import static io.towtank.scenarios.ScalingSamples.sizes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.actor.Release;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.model.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleasesTest {
    private static String node(String name, String version) {
        return document(
                "{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {nodeInfo: {kubeletVersion: %s}, allocatable: {cpu: 4, memory: 4Gi, pods: 10}}}"
                        .formatted(name, version));
    }

    private static String pod(String name, String node, String cpu, String memory) {
        return document(Samples.pod(name, node)
                .replace("image: c", "image: c, resources: {requests: {cpu: %s, memory: %s}}".formatted(cpu, memory)));
    }

    private static String statefulSet(String image, String policy, String limit) {
        return WEB.replace("Deployment", "StatefulSet")
                .replace("web:1", image)
                .replace(
                        "replicas: 3",
                        "replicas: 6\n  podManagementPolicy: " + policy
                                + "\n  updateStrategy: {rollingUpdate: {maxUnavailable: " + limit + "}}");
    }

    @ParameterizedTest
    @CsvSource({"v1.24.7, 1.34", "v1.33.1, 1.33", "v1.36.2-eks-1, 1.36", "v1.39.0, 1.37", "odd, 1.34"})
    void theNewestKubeletNamesTheRelease(String version, String release) {
        SimulationBuilder builder = Simulation.builder().add(node("a", version) + node("b", "v1.20.0"));
        Simulation sim = builder.build();
        assertThat(sim.service(Release.class)).hasToString(release);
        assertThat(sim.diagnostics().stream().anyMatch(Diagnostic::isGap)).isEqualTo(version.equals("v1.39.0"));
        assertThat(builder.with(Release.V1_35).build().service(Release.class)).isEqualTo(Release.V1_35);
    }

    /** Both nodes end equally full. The pod leaves "even" in better balance, but improves that of "skewed". */
    @ParameterizedTest
    @CsvSource({"1.35, even", "1.36, skewed"})
    void from136TheBalanceScoreIsForTheChange(String release, String chosen) {
        Simulation sim = Simulation.builder()
                .with(Release.of(release))
                .add(node("even", "x")
                        + node("skewed", "x")
                        + pod("a", "even", "1500m", "1536Mi")
                        + pod("b", "skewed", "2500m", "512Mi")
                        + pod("new", "", "100m", "512Mi"))
                .build();
        sim.runUntilSettled();
        assertThat(sim.pod("new").getSpec().getNodeName()).isEqualTo(chosen);
    }

    @ParameterizedTest
    @CsvSource({"1.34, 6, 6", "1.35, 3, 3"})
    void anAutoscalersOwnToleranceActsFrom135(String release, int soon, int later) {
        Scenario scenario = onPool(
                "kubernetes: " + release + "\nsignals: {q: 55}",
                WEB,
                hpa(QUEUE, "behavior: {scaleUp: {tolerance: 900m}}"));
        assertThat(sizes(scenario, "20s", "1h")).containsExactly(soon, later);
    }

    @Test
    void in137AnAutoscalerActsAtOnceAndLeavesOnlyItsOwnZero() {
        String spec = "kubernetes: '1.37'\nsignals: {q: '1m=50,1m=0,20m=0,20m=20'}";
        assertThat(sizes(onPool(spec, WEB, hpa(QUEUE, "minReplicas: 0")), "2s", "19m", "21m"))
                .containsExactly(5, 0, 2);
        assertThat(sizes(onPool(spec, WEB.replace("replicas: 3", "replicas: 0"), hpa(QUEUE, "minReplicas: 0")), "21m"))
                .containsExactly(0);
        assertThatThrownBy(() -> play(spec, WEB, hpa("", "minReplicas: 0")))
                .hasMessageContaining("at least one Object or External metric");
        assertThatThrownBy(() -> play("", WEB, hpa(QUEUE, "minReplicas: 0")))
                .hasMessageContaining("greater than or equal to 1");
    }

    @Test
    void whatALaterClusterHasStoredIsNotRefused() {
        String service =
                document("{apiVersion: v1, kind: Service, metadata: {name: 1st}, spec: {ports: [{port: 80}]}}");
        assertThatThrownBy(() -> play("", service)).hasMessageContaining("DNS-1035");
        assertThat(play("kubernetes: 1.36", service).simulation().server().list(Kind.SERVICE))
                .hasSize(1);
        String stored = "uid: u, creationTimestamp: '2026-01-01T00:00:00Z', name: ";
        Result dump = play(
                "signals: {q: 0}",
                WEB,
                service.replace("name: ", stored),
                hpa(QUEUE, "minReplicas: 0").replaceFirst("name: ", stored));
        assertThat(Samples.pods(dump)).isEmpty();
        String bundle = "{apiVersion: certificates.k8s.io/v1, kind: ClusterTrustBundle, metadata: {name: 'a.io:b:c'}}";
        assertThat(play("", document(bundle)).gaps()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "1.36, Parallel, 3, 5",
        "1.37, Parallel, 3, 3",
        "1.37, OrderedReady, 2, 4",
        "1.37, Parallel, 40%, 4",
        "1.37, Parallel, 1%, 5"
    })
    void aStatefulSetReplacesMaxUnavailablePodsAtATime(String release, String policy, String limit, int lowest) {
        Simulation sim = Scenario.parse(
                        Samples.text(Samples.POOL + "kubernetes: " + release, statefulSet("web:1", policy, limit)))
                .play()
                .simulation();
        sim.apply(statefulSet("web:2", policy, limit));
        List<Long> serving = new ArrayList<>();
        sim.runUntil(
                () -> !serving.add(sim.server().list(Kind.POD).stream()
                        .filter(sim.availability()::serves)
                        .count()),
                Duration.ofMinutes(10));
        assertThat(serving.stream().min(Long::compare)).contains((long) lowest);
        assertThat(sim.pods())
                .hasSize(6)
                .allMatch(pod -> pod.getSpec().getContainers().get(0).getImage().equals("web:2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.34 | Never  | OnFailure | ''    | 42 | Failed
            1.35 | Never  | OnFailure | ''    | 42 | Running
            1.35 | Always | Never     | ''    | 0  | Succeeded
            1.35 | Never  | Never     | In    | 42 | Running
            1.35 | Never  | Never     | In    | 1  | Failed
            1.35 | Never  | Never     | NotIn | 1  | Running
            1.35 | Always | Never     | NotIn | 42 | Failed
            """)
    void from135AContainersOwnRulesDecideItsRestart(
            String release, String podPolicy, String policy, String operator, int code, String phase) {
        String rules =
                operator.isEmpty() ? "" : "{action: Restart, exitCodes: {operator: " + operator + ", values: [42]}}";
        String pod = Samples.pod("p", "")
                .replace("spec: {", "spec: {restartPolicy: " + podPolicy + ", ")
                .replace("image: c", "image: c, restartPolicy: " + policy + ", restartPolicyRules: [" + rules + "]");
        Result result = play(
                "kubernetes: " + release + "\nduration: 1m\nbehaviours: [{selector: app=bare, runFor: 10s, exitCode: "
                        + code + "}]",
                document(pod));
        assertThat(result.simulation().pod("p").getStatus().getPhase()).isEqualTo(phase);
        assertThat(codes(result)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1.34, false", "1.35, true"})
    void from135AnUnschedulablePodStartsTheAutoscalersPass(String release, boolean soon) {
        String spec = "kubernetes: " + release
                + "\nautoscaler: {}\nnodeGroups: [{name: pool, size: 1, maxSize: 3, allocatable: {cpu: 1, memory: 4Gi, pods: 10}}]";
        Simulation sim = Scenario.parse(Samples.text(spec, pod("a", "", "800m", "1Mi")))
                .start(1)
                .simulation();
        sim.runFor(Duration.ofSeconds(69));
        sim.apply(pod("b", "", "800m", "1Mi"));
        sim.runFor(Duration.ofMillis(10_900));
        assertThat(sim.events().stream().anyMatch(event -> event.reason().equals("TriggeredScaleUp")))
                .isEqualTo(soon);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.33 | 1.34 | v1 | Pod | {resources: {requests: {cpu: 1}}, containers: [{name: c, image: c}]}
            1.35 | 1.34 | policy/v1 | PodDisruptionBudget | {maxUnavailable: 1, selector: {matchLabels: {topology.kubernetes.io/zone: a}}}
            1.36 | 1.34 | v1 | Pod | {containers: [{name: c, image: c, restartPolicy: Never, restartPolicyRules: [{action: RestartAllContainers}]}]}
            1.37 | 1.36 | storage.k8s.io/v1 | CSIDriver | {preventPodSchedulingIfMissing: true}
            """)
    void aDifferenceThatIsNotModelledIsAGapWhereItActs(
            String acts, String idle, String apiVersion, String kind, String spec) {
        String object = document(
                "{apiVersion: %s, kind: %s, metadata: {name: it}, spec: %s}".formatted(apiVersion, kind, spec));
        assertThat(codes(play("kubernetes: " + acts, object))).contains("release");
        assertThat(codes(play("kubernetes: " + idle, object))).doesNotContain("release");
    }
}
