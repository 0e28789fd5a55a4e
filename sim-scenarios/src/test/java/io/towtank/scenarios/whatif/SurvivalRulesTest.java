package io.towtank.scenarios.whatif;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.whatif.Survival.Impact;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SurvivalRulesTest {
    private static final String SINGLE = WEB.replace("replicas: 3", "replicas: 1");
    private static final String BIG = WEB.replace("500m", "3");
    private static final String SET = WEB.replace("Deployment", "StatefulSet");
    private static final String AUTOSCALER = document("{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler,"
            + " metadata: {name: web}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web},"
            + " minReplicas: 3, maxReplicas: 21}}");
    private static final Duration A_WHILE = Duration.ofMinutes(10);

    private static WhatIf of(String spec, String... documents) {
        return WhatIf.of(Scenario.parse(text(spec, documents)));
    }

    private static String budget(String rule, String selector) {
        return document("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {" + rule
                + ", selector: {" + selector + "}}}");
    }

    private static String service(String name, String selector) {
        return document("{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {selector: {" + selector
                + "}, ports: [{port: 80}]}}");
    }

    private static List<Impact> failed(Survival survival) {
        return survival.losses().stream()
                .flatMap(loss -> loss.workloads().stream())
                .filter(impact -> !impact.survived())
                .toList();
    }

    @Test
    void anOutageFailsThoughItEndsUnlessItIsAllowed() {
        Survival survival = of(POOL, SINGLE).survive("zone");

        assertThat(failed(survival)).singleElement().satisfies(web -> {
            assertThat(web.downtime()).isBetween(Duration.ofSeconds(340), Duration.ofSeconds(365));
            assertThat(web.recoveredAfter()).contains(web.downtime());
        });
        assertThat(survival.toText()).endsWith("NOT SURVIVED: 2 of 3 losses survived\n");
        assertThat(of(POOL, SINGLE)
                        .withAllowedDowntime(Duration.ofMinutes(5))
                        .survive("zone")
                        .survived())
                .isFalse();
        assertThat(of(POOL, SINGLE).withAllowedDowntime(A_WHILE).survive("zone").survived())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "3, minAvailable: 2, true",
        "3, maxUnavailable: 1, true",
        "3, minAvailable: 60%, true",
        "3, minAvailable: 70%, false",
        "3, maxUnavailable: 0, false",
        "1, maxUnavailable: 1, false"
    })
    void aBudgetSaysHowManyPodsMustBeLeftButNeverNone(int replicas, String rule, boolean survived) {
        WhatIf question =
                of(POOL, SET.replace("replicas: 3", "replicas: " + replicas), budget(rule, "matchLabels: {app: web}"));

        assertThat(question.withAllowedDowntime(Duration.ofDays(2))
                        .survive("zone")
                        .survived())
                .isEqualTo(survived);
    }

    @ParameterizedTest
    @CsvSource({"4, true", "5, false"})
    void aBudgetOverSeveralWorkloadsCountsThemTogether(int least, boolean survived) {
        Survival survival = of(POOL, SET, SET.replace("web", "api"), budget("minAvailable: " + least, ""))
                .survive("zone");

        assertThat(survival.survived()).isEqualTo(survived);
    }

    @Test
    void aWorkloadThatNeverRanFailsEveryLoss() {
        String quota = document("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 0}}}");
        String tooBig = WEB.replace("500m", "64");
        String daemons = tooBig.replace("Deployment", "DaemonSet").replace("  replicas: 3\n", "");

        assertThat(failed(of(POOL, quota, WEB).survive("zone")))
                .hasSize(3)
                .allMatch(web -> web.why().orElseThrow().contains("exceeded quota"));
        assertThat(failed(of(POOL, daemons).surviveDrain("node"))).hasSize(3);
        assertThat(of(POOL, tooBig).survive("zone").toText())
                .containsOnlyOnce("default/deployment/web")
                .contains("Insufficient cpu", "0 of 3 losses survived");
        assertThat(of(POOL, tooBig.replace("replicas: 3", "replicas: 0"))
                        .survive("zone")
                        .survived())
                .isTrue();
    }

    @Test
    void aJobThatTheLossFailsHasNotSurvived() {
        String job = document(
                "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {backoffLimit: 0,"
                        + " ttlSecondsAfterFinished: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}");

        assertThat(failed(of(POOL, job).withAllowedDowntime(A_WHILE).survive("node")))
                .singleElement()
                .satisfies(impact -> assertThat(impact.why().orElseThrow()).contains("backoff limit"));
        assertThat(failed(of(POOL, job).withAllowedDowntime(A_WHILE).surviveDrain("node")))
                .singleElement()
                .satisfies(impact -> assertThat(impact.why().orElseThrow()).contains("backoff limit"));
        assertThat(failed(of(POOL + "behaviours: [{stopAfter: 100ms}]", job)
                        .withAllowedDowntime(A_WHILE)
                        .surviveDrain("node")))
                .singleElement()
                .satisfies(impact -> assertThat(impact.why().orElseThrow()).contains("unfinished work"));
    }

    @Test
    void aServiceFailsIfItLosesItsPodsThoughTheirWorkloadSurvives() {
        String quorum = SET + budget("minAvailable: 2", "matchLabels: {app: web}");
        String primary = service("primary", "statefulset.kubernetes.io/pod-name: web-0");
        String second = service("second", "statefulset.kubernetes.io/pod-name: web-1");

        assertThat(failed(of(POOL, quorum, primary, service("all", "app: web")).survive("zone")))
                .extracting(Impact::name)
                .containsExactly("default/service/primary");
        assertThat(of(POOL, quorum, primary)
                        .withIgnored("service/primary")
                        .survive("zone")
                        .survived())
                .isTrue();
        assertThat(of(POOL, quorum, primary, second).survive("zone").survived()).isTrue();
    }

    @Test
    void aServiceOfOnlyDaemonsFailsWhenTheyAreAllLost() {
        String daemons = WEB.replace("Deployment", "DaemonSet").replace("  replicas: 3\n", "");

        assertThat(failed(of(POOL, daemons, service("in", "app: web")).survive("group")))
                .extracting(Impact::name)
                .containsExactly("default/service/in");
    }

    @ParameterizedTest
    @ValueSource(strings = {"app=lone", "deployment/lone", "default/deployment/lone", "app!=web"})
    void selectorsChooseTheWorkloadsThatAreJudged(String lone) {
        WhatIf question = of(POOL, WEB, SINGLE.replace("web", "lone"), service("lone", "app: lone"));

        assertThat(question.withOnly(lone).survive("zone").survived()).isFalse();
        assertThat(question.withIgnored(lone).survive("zone").survived()).isTrue();
        assertThat(question.withOnly("app=web").survive("zone").survived()).isTrue();
    }

    @Test
    void aSelectionOfNothingIsRefused() {
        assertThatThrownBy(() -> of(POOL, WEB).withOnly("app=wbe").survive("zone"))
                .hasMessageContaining("no workload that wants pods matches app=wbe");
        assertThatThrownBy(() -> of(POOL, WEB).withIgnored("app").survive("zone"))
                .hasMessageContaining("nothing is left to judge");
    }

    @ParameterizedTest
    @CsvSource({"zone, zone=a", "group, group=spot", "kind, kind=spot"})
    void whatIsLostGivesNoNewMachines(String part, String lost) {
        String groups =
                "autoscaler: {}\nnodeGroups: [{name: spot, size: 1, maxSize: 9, zones: [a], labels: {kind: spot}},"
                        + " {name: fixed, size: 2, zones: [b, c], labels: {kind: fixed}}]";

        assertThat(of(groups, BIG).survive(part).losses())
                .filteredOn(loss -> loss.lost().equals(lost))
                .extracting(Loss::survived)
                .containsExactly(false);
        assertThat(of(groups, BIG).survive("node").survived()).isTrue();
    }

    @Test
    void aGroupInSeveralZonesGrowsInThoseThatAreLeft() {
        String group = "autoscaler: {}\nnodeGroups: [{name: pool, size: 3, maxSize: 9, zones: [a, b, c]}]\n";
        String twoInA = "invariants: [{nodes: {selector: topology.kubernetes.io/zone=a}, count: 1}]";

        assertThat(of(group, BIG).survive("zone").survived()).isTrue();
        assertThat(of(group + twoInA, BIG).survive("zone").losses())
                .extracting(Loss::survived)
                .containsExactly(true, false, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"duration: 5h\n", ""})
    void theLossStrikesAtThePeakAndTheLoadStaysThere(String duration) {
        WhatIf question = of(
                POOL + duration + "behaviours: [{selector: app=web, totalCpu: '0s=1,2h=8,121m=1'}]", WEB, AUTOSCALER);

        Survival survival = question.survive("zone");
        assertThat(survival.at()).isBetween(Duration.ofMinutes(100), Duration.ofMinutes(121));
        assertThat(failed(survival)).hasSize(3).allMatch(web -> web.readyBefore() >= 19 && web.readyAfter() == 16);
        assertThat(question.withLossAt(Duration.ofHours(4)).survive("zone").survived())
                .isTrue();
        assertThat(question.withLossAt(Duration.ZERO).survive("zone").survived())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2500Mi", "9Gi"})
    void whereRequestsStayLevelTheLossStrikesAtTheHighestLoad(String most) {
        String limited = WEB.replace("1Gi}", "1Gi}, limits: {memory: 1Gi}");
        String load = "behaviours: [{selector: app=web, totalMemory: '0s=600Mi,1h=" + most + ",2h=600Mi'}]";

        Survival survival = of(POOL + load, limited).survive("zone");
        assertThat(survival.at()).isBetween(Duration.ofHours(1), Duration.ofMinutes(75));
        assertThat(failed(survival))
                .hasSize(3)
                .allMatch(web -> web.why().orElseThrow().contains("OOMKilled"));
    }

    @Test
    void stepsMakeAPeakTooButAPlannedChangeDoesNot() {
        String scale = "{at: %s, scale: {target: deployment/web, replicas: %d}}";
        String upAndDown = "steps: [" + scale.formatted("1h", 20) + ", " + scale.formatted("62m", 3) + "]";
        String restart = "steps: [{at: 1m, restart: {target: deployment/web}}]";

        assertThat(of(POOL + upAndDown, WEB).survive("zone").survived()).isFalse();
        assertThat(failed(of(POOL + "steps: [" + scale.formatted("1h", 1) + "]", WEB)
                        .survive("zone")))
                .hasSize(1);
        assertThat(of(POOL + restart, WEB).survive("zone").toText()).doesNotContain("strikes");
    }

    @Test
    void anInvariantMustHoldThroughTheLoss() {
        Scenario cluster = Scenario.parse(text(POOL, WEB));
        Survival survival =
                WhatIf.of(cluster.withInvariant("min-ready=deployment/web:3")).survive("zone");

        assertThat(survival.losses())
                .allMatch(loss -> !loss.survived() && loss.failures().size() == 1);
        assertThat(survival.toText()).contains("--invariant: always: expected");
        assertThat(WhatIf.of(cluster.withInvariant("min-ready=deployment/web:2"))
                        .survive("zone")
                        .survived())
                .isTrue();
    }

    @Test
    void anExpectationThatFailsWithoutALossFailsEveryLoss() {
        Survival survival = of(POOL + "steps: [{at: 1h, expect: {pods: {}, count: 4}}]", WEB)
                .withLossAt(A_WHILE)
                .survive("zone");

        assertThat(survival.losses()).noneMatch(Loss::survived);
    }
}
