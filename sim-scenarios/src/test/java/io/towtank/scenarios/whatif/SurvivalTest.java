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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SurvivalTest {
    private static final String ONE_ZONE = "nodeGroups: [{name: pool, size: 3}]\n";
    private static final String BIG = WEB.replace("500m", "3");
    private static final String BUDGET = document("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name:"
            + " web}, spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}}");

    private static WhatIf of(String spec, String... documents) {
        return WhatIf.of(Scenario.parse(text(spec, documents)));
    }

    private static String webWith(String field) {
        return WEB.replace("      containers:", "      " + field + "\n      containers:");
    }

    private static Impact first(Survival survival) {
        return survival.losses().get(0).workloads().get(0);
    }

    @Test
    void aReplicaComesBackOnceTheDeadNodesPodsAreEvicted() {
        Survival survival = of(POOL, WEB).survive("zone");

        assertThat(survival.survived()).isTrue();
        assertThat(survival.losses()).extracting(Loss::lost).containsExactly("zone=a", "zone=b", "zone=c");
        Impact web = first(survival);
        assertThat(web)
                .extracting(Impact::name, Impact::readyBefore, Impact::readyLowest, Impact::readyAfter, Impact::why)
                .containsExactly("default/deployment/web", 3, 2, 3, Optional.empty());
        assertThat(web.recoveredAfter().orElseThrow()).isBetween(Duration.ofSeconds(340), Duration.ofSeconds(365));
    }

    @Test
    void aPlannedChangeAfterThePeakMustSurviveToo() {
        String plan =
                "behaviours: [{selector: app=web, totalCpu: '0s=2,1h=1'}]\nsteps: [{at: 2h, scale: {target: deployment/web, replicas: 1}}]";

        assertThat(of(POOL + plan, WEB).survive("zone").survived()).isFalse();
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
        Survival survival = of(POOL, workload).survive("node");

        assertThat(survival.survived()).isFalse();
        Impact impact = first(survival);
        assertThat(impact.readyAfter()).isEqualTo(impact.readyBefore() - 1);
        assertThat(impact.recoveredAfter()).isEmpty();
        assertThat(impact.why().orElseThrow()).contains(why);
    }

    @Test
    void thePodsOfAClusterThatIsWhollyDownAreNeverEvicted() {
        assertThat(first(of(POOL, WEB).survive("group")).why().orElseThrow()).contains("evicts nothing");
    }

    @Test
    void podsThatCannotMoveDoNotCount() {
        String daemons = WEB.replace("Deployment", "DaemonSet").replace("  replicas: 3\n", "");
        Survival survival = of("nodeGroups: [{name: pool, size: 2, staticPods: [" + pod("s", "") + "]}]", daemons)
                .survive("node");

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
                        .withAllowedDowntime(Duration.ofMinutes(10))
                        .survive("node")
                        .losses()
                        .get(0)
                        .workloads())
                .extracting(impact -> impact.name() + " " + impact.survived())
                .containsExactly("default/deployment/web true", "default/pod/p false");
    }

    @Test
    void theAutoscalerMakesRoom() {
        assertThat(of("nodeGroups: [{name: pool, size: 3, maxSize: 5}]\nautoscaler: {}", BIG)
                        .survive("node")
                        .survived())
                .isTrue();
    }

    @Test
    void aJobThatFinishesMeanwhileHasSurvived() {
        String job = document(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {metadata:"
                        + " {annotations: {towtank/run-for: 2m}}, spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}");

        WhatIf question = of(POOL, job).withLossAt(Duration.ofMinutes(1)).withAllowedDowntime(Duration.ofMinutes(10));

        assertThat(question.survive("node").losses().stream().flatMap(loss -> loss.workloads().stream()))
                .singleElement()
                .matches(impact -> impact.survived() && impact.readyAfter() == 1);
    }

    @Test
    void theStepsArePlayedFirst() {
        WhatIf question = of(POOL + "steps: [{at: 1h, scale: {target: deployment/web, replicas: 6}}]", WEB);

        assertThat(first(question.survive("node")).readyBefore()).isEqualTo(6);
    }

    @Test
    void aDrainWaitsForNoToleration() {
        Impact web = first(of(POOL, WEB.replace("Deployment", "StatefulSet")).surviveDrain("node"));

        assertThat(web.readyLowest()).isEqualTo(2);
        assertThat(web.recoveredAfter().orElseThrow()).isLessThan(Duration.ofSeconds(10));
    }

    @Test
    void namesTheBudgetThatBlocksADrain() {
        Survival survival = of(POOL, WEB, BUDGET).surviveDrain("node");

        assertThat(survival.survived()).isFalse();
        assertThat(first(survival))
                .extracting(
                        Impact::name,
                        Impact::readyBefore,
                        Impact::readyLowest,
                        Impact::readyAfter,
                        Impact::recoveredAfter,
                        Impact::why)
                .containsExactly(
                        "default/deployment/web",
                        3,
                        3,
                        3,
                        Optional.empty(),
                        Optional.of(
                                "the PodDisruptionBudget default/web blocks the drain: it needs 3 healthy, and has 3"));
        assertThat(of(POOL, WEB, BUDGET.replace("3", "2")).surviveDrain("node").survived())
                .isTrue();
    }

    @Test
    void equalNodesAreTriedOnce() {
        assertThat(of(ONE_ZONE, WEB).survive("node").losses())
                .extracting(loss -> loss.sameAs().orElse(null))
                .containsExactly(null, "node=pool-1", "node=pool-1");
        assertThat(of(POOL, WEB).survive("node").losses())
                .extracting(loss -> loss.sameAs().orElse(null))
                .containsOnlyNulls();
    }

    @Test
    void aNodeThatSomethingNamesIsNoOnesEqual() {
        String picky = webWith(
                        "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1,"
                                + " preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [pool-2]}]}}]}}")
                .replace("500m", "3");

        assertThat(of(ONE_ZONE, picky).survive("node").losses())
                .extracting(loss -> loss.sameAs().orElse(null))
                .containsExactly(null, null, "node=pool-1");
    }

    @Test
    void theAnswerDoesNotDependOnTheThreads() {
        WhatIf question = of("nodeGroups: [{name: pool, size: 6, zones: [a, b, c, d]}]", WEB.replace("3", "17"));

        assertThat(question.withThreads(4).survive("node").toJson())
                .isEqualTo(question.withThreads(1).survive("node").toJson());
    }

    @ParameterizedTest
    @ValueSource(strings = {"zone", "failure-domain.beta.kubernetes.io/zone"})
    void knowsZonesByTheirOtherLabels(String label) {
        Survival survival = of("nodeGroups: [{name: a, labels: {" + label + ": east}}, {name: b}]", WEB)
                .survive("zone");

        assertThat(survival.losses()).extracting(Loss::lost).containsExactly("zone=east");
        assertThat(survival.warnings()).containsExactly("1 node has no zone, and is never lost");
    }

    @Test
    void refusesToAnswerWhenThereIsNothingToLose() {
        assertThatThrownBy(() -> of("seed: 1", WEB).survive("node")).hasMessageContaining("there is no node to lose");
        assertThatThrownBy(() -> of(ONE_ZONE).survive("zone")).hasMessageContaining("no node has a label");
        assertThatThrownBy(() -> of(POOL).survive("zones")).hasMessageContaining("did you mean \"zone\"");
    }

    @Test
    void tellsItsProgressAndWhichNodesEachLossTook() {
        List<Double> progress = new ArrayList<>();

        Survival survival = of("nodeGroups: [{name: pool, size: 4, zones: [a, b]}]", WEB)
                .withProgress(progress::add)
                .survive("zone");

        assertThat(progress).containsExactly(0.5, 1.0);
        assertThat(survival.losses().get(0).nodes()).containsExactly("pool-1", "pool-3");
        assertThat(survival.toText()).endsWith("SURVIVED: 2 of 2 losses survived\n");
    }
}
