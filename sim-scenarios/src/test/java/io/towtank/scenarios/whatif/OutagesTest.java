package io.towtank.scenarios.whatif;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pod;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.whatif.Survival.Impact;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutagesTest {
    private static final String ONE_ZONE = "nodeGroups: [{name: pool, size: 3}]\n";
    private static final String BIG = WEB.replace("500m", "3");
    private static final String BUDGET = document("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name:"
            + " web}, spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}}");

    private static Outages of(String spec, String... documents) {
        return Outages.of(Scenario.parse(text(spec, documents)));
    }

    private static String webWith(String field) {
        return WEB.replace("      containers:", "      " + field + "\n      containers:");
    }

    private static Impact first(Survival survival) {
        return survival.losses().get(0).workloads().get(0);
    }

    @Test
    void aReplicaComesBackOnceTheDeadNodesPodsAreEvicted() {
        Survival survival = of(POOL, WEB).lose("zone").run();

        assertThat(survival.survived()).isTrue();
        assertThat(survival.losses()).extracting(Loss::lost).containsExactly("zone=a", "zone=b", "zone=c");
        Impact web = first(survival);
        assertThat(web).isEqualTo(new Impact("default/deployment/web", 3, 2, 3, web.recoveredAfter(), null));
        assertThat(web.recoveredAfter()).isBetween(Duration.ofSeconds(340), Duration.ofSeconds(365));
    }

    static Stream<Arguments> causes() {
        return Stream.of(
                Arguments.of(BIG, "2 Insufficient cpu"),
                Arguments.of(
                        webWith("topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone,"
                                + " whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]"),
                        "maxSkew 1 over topology.kubernetes.io/zone"),
                Arguments.of(webWith("tolerations: [{operator: Exists}]"), "tolerates node.kubernetes.io/unreachable"),
                Arguments.of(WEB.replace("Deployment", "StatefulSet"), "stays Terminating on the dead node"),
                Arguments.of(document(pod("p", "pool-1")), "a bare pod"),
                Arguments.of(
                        document(pod("p", "pool-1")
                                .replace(
                                        "labels:",
                                        "ownerReferences: [{apiVersion: db.io/v1, kind: Cluster, name: c, uid: c,"
                                                + " controller: true}], labels:")),
                        "a Cluster, is not simulated"));
    }

    @ParameterizedTest
    @MethodSource("causes")
    void saysWhyAWorkloadDoesNotComeBack(String workload, String why) {
        Survival survival = of(POOL, workload).run();

        assertThat(survival.survived()).isFalse();
        Impact impact = first(survival);
        assertThat(impact.readyAfter()).isEqualTo(impact.readyBefore() - 1);
        assertThat(impact.recoveredAfter()).isNull();
        assertThat(impact.why()).contains(why);
    }

    @Test
    void thePodsOfAClusterThatIsWhollyDownAreNeverEvicted() {
        assertThat(first(of(POOL, WEB).lose("group").run()).why()).contains("evicts nothing");
    }

    @Test
    void podsThatCannotMoveDoNotCount() {
        String daemons = WEB.replace("Deployment", "DaemonSet").replace("  replicas: 3\n", "");
        Survival survival = of("nodeGroups: [{name: pool, size: 2, staticPods: [" + pod("s", "") + "]}]", daemons)
                .run();

        assertThat(survival.losses())
                .hasSize(2)
                .allMatch(loss -> loss.survived() && loss.workloads().isEmpty());
    }

    @Test
    void aPodThatIsPreemptedElsewhereIsAPartOfTheLoss() {
        String important = document(
                        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 9}")
                + webWith("priorityClassName: high").replace("500m", "3").replace("replicas: 3", "replicas: 1");
        String victim = document(pod("p", "pool-2").replace("image: c", "image: c, resources: {requests: {cpu: 3}}"));

        assertThat(of("nodeGroups: [{name: pool, size: 2}]", victim, important)
                        .run()
                        .losses()
                        .get(0)
                        .workloads())
                .extracting(impact -> impact.name() + " " + impact.survived())
                .containsExactly("default/deployment/web true", "default/pod/p false");
    }

    @Test
    void theAutoscalerMakesRoom() {
        assertThat(of("nodeGroups: [{name: pool, size: 3, maxSize: 5}]\nautoscaler: {}", BIG)
                        .run()
                        .survived())
                .isTrue();
    }

    @Test
    void aJobThatFinishesMeanwhileHasSurvived() {
        String job = document(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {metadata:"
                        + " {annotations: {towtank/run-for: 2m}}, spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}");

        assertThat(of(POOL + "duration: 10s", job).run().survived()).isTrue();
    }

    @Test
    void theStepsArePlayedFirst() {
        Outages outages = of(POOL + "steps: [{at: 1h, scale: {target: deployment/web, replicas: 6}}]", WEB);

        assertThat(first(outages.run()).readyBefore()).isEqualTo(6);
    }

    @Test
    void saysThatChecksAreNotJudged() {
        assertThat(of(POOL + "invariants: [{pods: {}, count: 0}]", WEB).run().warnings())
                .singleElement()
                .asString()
                .contains("invariants have no say");
    }

    @Test
    void aDrainWaitsForNoToleration() {
        Impact web = first(
                of(POOL, WEB.replace("Deployment", "StatefulSet")).drained().run());

        assertThat(web.readyLowest()).isEqualTo(2);
        assertThat(web.recoveredAfter()).isLessThan(Duration.ofSeconds(10));
    }

    @Test
    void namesTheBudgetThatBlocksADrain() {
        Survival survival = of(POOL, WEB, BUDGET).drained().run();

        assertThat(survival.survived()).isFalse();
        assertThat(first(survival))
                .isEqualTo(new Impact(
                        "default/deployment/web",
                        3,
                        3,
                        3,
                        null,
                        "the PodDisruptionBudget default/web blocks the drain: it needs 3 healthy, and has 3"));
        assertThat(of(POOL, WEB, BUDGET.replace("3", "2")).drained().run().survived())
                .isTrue();
    }

    @Test
    void equalNodesAreTriedOnce() {
        assertThat(of(ONE_ZONE, WEB).run().losses())
                .extracting(Loss::sameAs)
                .containsExactly(null, "node=pool-1", "node=pool-1");
        assertThat(of(POOL, WEB).run().losses()).extracting(Loss::sameAs).containsOnlyNulls();
    }

    @Test
    void aNodeThatSomethingNamesIsNoOnesEqual() {
        String picky = webWith(
                        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1,"
                                + " preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [pool-2]}]}}]}}")
                .replace("500m", "3");

        assertThat(of(ONE_ZONE, picky).run().losses())
                .extracting(Loss::sameAs)
                .containsExactly(null, null, "node=pool-1");
    }

    @Test
    void theAnswerDoesNotDependOnTheThreads() {
        Outages outages = of("nodeGroups: [{name: pool, size: 6, zones: [a, b, c, d]}]", WEB.replace("3", "17"));

        assertThat(outages.threads(4).run()).isEqualTo(outages.threads(1).run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"zone", "failure-domain.beta.kubernetes.io/zone"})
    void knowsZonesByTheirOtherLabels(String label) {
        Survival survival = of("nodeGroups: [{name: a, labels: {" + label + ": east}}, {name: b}]", WEB)
                .lose("zone")
                .run();

        assertThat(survival.losses()).extracting(Loss::lost).containsExactly("zone=east");
        assertThat(survival.warnings()).containsExactly("1 node has no zone, and is never lost");
    }

    @Test
    void refusesToAnswerWhenThereIsNothingToLose() {
        assertThatThrownBy(() -> of("seed: 1", WEB).run()).hasMessageContaining("there is no node to lose");
        assertThatThrownBy(() -> of(ONE_ZONE).lose("zone").run()).hasMessageContaining("no node has a label");
        assertThatThrownBy(() -> of(POOL).lose("zones").run()).hasMessageContaining("did you mean \"zone\"");
    }
}
