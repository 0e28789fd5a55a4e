package io.towtank.scenarios.change;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.text;
import static io.towtank.scenarios.assertj.AnswerAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ChangeCheckTest {
    private static final String SERVICE = document(
            "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}");
    private static final String BUMP = WEB.replace("web:1", "web:2");
    private static final String DATABASE =
            document("{apiVersion: db.example/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 3}}");
    private static final String CRON = document("""
            {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 3 * * *", jobTemplate: {spec: {template:
              {spec: {restartPolicy: Never, containers: [{name: c, image: c, resources: {requests: {cpu: 1}}}]}}}}}}""");

    private static ChangeCheck on(String... documents) {
        return ChangeCheck.of(Scenario.parse(text(POOL, documents))).withSeeds("1..3");
    }

    private static ChangeReview apply(ChangeCheck check, String change) {
        return check.apply(ManifestChange.parse(change));
    }

    private static String inPod(String fields) {
        return BUMP.replace("      containers:", "      " + fields + "\n      containers:");
    }

    private static String annotated(String annotations) {
        return BUMP.replace("metadata: {labels:", "metadata: {annotations: {" + annotations + "}, labels:");
    }

    private static String budget(String name, String rule) {
        return document("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: " + name + "}, spec: {"
                + rule + ", selector: {matchLabels: {app: web}}}}");
    }

    private static String hook(String phase, String podFields) {
        return document("{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: "
                + phase + "}}, spec: {template: {spec: {" + podFields
                + "restartPolicy: Never, containers: [{name: c, image: c}]}}}}");
    }

    static List<Arguments> mistakes() {
        String web = "default/deployment/web";
        return List.of(
                Arguments.of("refused", web, "field is immutable", WEB.replace("app: web", "app: other")),
                Arguments.of("unknown-field", web, "did you mean", inPod("nodeSelecter: {a: b}")),
                Arguments.of("not-created", web, "hihg", inPod("priorityClassName: hihg")),
                Arguments.of("pending", web, "it requests cpu=500", BUMP.replace("500m", "500")),
                Arguments.of("pending", web, "disk=ssd", inPod("nodeSelector: {disk: ssd}")),
                Arguments.of(
                        "crash-loop", web, "exited with 3", annotated("towtank/run-for: 1s, towtank/exit-code: '3'")),
                Arguments.of(
                        "crash-loop", web, "exited with 3", annotated("towtank/run-for: 20m, towtank/exit-code: '3'")),
                Arguments.of(
                        "crash-loop",
                        web,
                        "proxy exited with 3",
                        annotated("towtank/run-for.proxy: 20m, towtank/exit-code.proxy: '3'")
                                .replace(
                                        "      containers:",
                                        "      initContainers: [{name: proxy, image: p, restartPolicy: Always}]\n      containers:")),
                Arguments.of(
                        "downtime",
                        web,
                        "Recreate",
                        BUMP.replace("replicas: 3", "replicas: 3\n  strategy: {type: Recreate}")),
                Arguments.of("no-endpoints", "default/service/web", "app=wbe", SERVICE.replace("app: web", "app: wbe")),
                Arguments.of(
                        "no-endpoints",
                        "default/service/web",
                        "\"http\"",
                        SERVICE.replace("80", "80, targetPort: http")),
                Arguments.of(
                        "no-endpoints",
                        "default/service/web",
                        "scaled to zero",
                        WEB.replace("replicas: 3", "replicas: 0")),
                Arguments.of(
                        "blocks-drain", "default/poddisruptionbudget/a", "needs 3", budget("a", "minAvailable: 3")),
                Arguments.of(
                        "blocks-drain",
                        "default/poddisruptionbudget/b",
                        "several",
                        budget("a", "minAvailable: 1") + budget("b", "minAvailable: 1")),
                Arguments.of("pending", "default/job/migrate", "a=b", hook("pre-upgrade", "nodeSelector: {a: b}, ")),
                Arguments.of("pending", "default/job/nightly-manual", "cpu=9", CRON.replace("cpu: 1", "cpu: 9")),
                Arguments.of("cannot-scale", "default/horizontalpodautoscaler/h", "wbe", document("""
                        {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h},
                          spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: wbe}}}""")),
                Arguments.of(
                        "preempted",
                        web,
                        "preempted",
                        WEB.replace("web", "big")
                                .replace("500m", "4")
                                .replace(
                                        "      containers:",
                                        "      priorityClassName: system-cluster-critical\n      containers:")));
    }

    @ParameterizedTest(name = "{0}: {2}")
    @MethodSource("mistakes")
    void findsAMistake(String code, String object, String quoted, String change) {
        ChangeReview review = apply(on(WEB, SERVICE), change);

        assertThat(review).hasFailed().hasFinding(code, object);
        assertThat(review.toText()).contains(quoted);
    }

    static List<String> harmless() {
        return List.of(
                BUMP,
                WEB.replace("replicas: 3", "replicas: 6"),
                WEB.replace("replicas: 3", "replicas: 1"),
                BUMP + budget("a", "maxUnavailable: 1") + CRON + hook("pre-upgrade", ""),
                BUMP + hook("test", "nodeSelector: {a: b}, "));
    }

    @ParameterizedTest(name = "change {index}")
    @MethodSource("harmless")
    void passesAHarmlessChange(String change) {
        assertThat(apply(on(WEB, SERVICE), change)).hasPassed();
    }

    @Test
    void whatWasWrongBeforeIsNoFindingUnlessItGetsWorse() {
        String huge = WEB.replace("web", "huge").replace("500m", "64");
        String crashing =
                annotated("towtank/run-for: 30s, towtank/exit-code: '1'").replace("web", "crashing");
        String cron = CRON.replace("cpu: 1", "cpu: 9");
        ChangeCheck check = on(WEB, huge, crashing, cron, budget("a", "minAvailable: 3"), DATABASE);

        assertThat(apply(check, BUMP + huge + cron)).hasPassed();
        assertThat(apply(check, huge.replace("replicas: 3", "replicas: 4")).findings())
                .extracting(Finding::object)
                .containsExactly("default/deployment/huge");
    }

    @Test
    void aGapBearsOnlyWhenTheChangeTouchesIt() {
        ChangeCheck check = on(WEB, DATABASE);

        assertThat(apply(check, DATABASE.replace("{name: db}", "{name: db, labels: {chart: v2}}")))
                .hasPassed();
        assertThat(apply(check, DATABASE.replace("3", "5")).conclusion()).isEqualTo(Conclusion.INCONCLUSIVE);
    }

    @Test
    void tellsEveryRefusalWithItsPlace() {
        ChangeReview review =
                apply(on(WEB), WEB.replace("replicas: 3", "replicas: -1") + SERVICE.replace("name: web", "name: Web"));

        assertThat(review.findings())
                .extracting(Finding::object)
                .containsExactly("default/deployment/web", "default/service/Web");
        assertThat(review.findings().get(0).text()).contains("at change:6:");
    }

    @Test
    void allowsTheDowntimeThatItIsGiven() {
        String recreate = BUMP.replace("replicas: 3", "replicas: 3\n  strategy: {type: Recreate}");

        assertThat(apply(on(WEB, SERVICE).withAllowedDowntime(Duration.ofMinutes(1)), recreate))
                .hasPassed();
    }

    @Test
    void tellsTheNodesAndTheCost() {
        Scenario cluster = Scenario.parse(
                text("autoscaler: {}\nnodeGroups: [{name: pool, size: 1, maxSize: 9, price: 0.25}]", WEB));

        ChangeReview review =
                apply(ChangeCheck.of(cluster).withSeeds("1..2"), WEB.replace("replicas: 3", "replicas: 20"));

        assertThat(review).hasPassed();
        assertThat(review.toText()).contains("Nodes: 1 to 3. Cost an hour: 0.25 to 0.75. Requested cores: 1.5 to 10.");
    }

    @Test
    void findsALossThatIsNoLongerSurvived() {
        String lonely = WEB.replace("web", "lonely").replace("replicas: 3", "replicas: 1");
        ChangeCheck check = on(WEB, lonely).withLoss("zone");

        assertThat(apply(check, WEB.replace("replicas: 3", "replicas: 4"))).hasPassed();
        assertThat(apply(check, WEB.replace("replicas: 3", "replicas: 1")).findings())
                .extracting(Finding::code, Finding::object)
                .containsExactly(org.assertj.core.api.Assertions.tuple("not-survived", "default/deployment/web"));
    }

    @Test
    void refusesANamespaceThatWouldOnlyAddACopy() {
        assertThatThrownBy(() -> on(WEB).apply(ManifestChange.parse(BUMP).into("shop")))
                .hasMessageContaining("runs in default, so --into shop would add a copy");
        ManifestChange other = ManifestChange.parse(budget("web", "minAvailable: 1"));
        assertThatThrownBy(
                        () -> on(WEB).apply(other.and(ManifestChange.parse(BUMP).into("shop"))))
                .hasMessageContaining("--into shop would add a copy");
        assertThat(on(WEB).apply(ManifestChange.parse(BUMP).into("default")).toText())
                .contains("creates 0 and changes 1");
    }

    @Test
    void doesNotGuessANamespace() {
        ChangeCheck check = on(WEB.replace("{name: web}", "{name: web, namespace: shop}"));

        assertThatThrownBy(() -> apply(check, BUMP)).hasMessageContaining("--into shop");
        assertThat(check.apply(ManifestChange.parse(BUMP).into("shop")).toText())
                .contains("creates 0 and changes 1");
    }

    @Test
    void aFieldThatAChartNoLongerHasIsRemovedFromItsDump() {
        String pool = "nodeGroups: [{name: pool, taints: [{key: team, effect: NoSchedule}]}]";
        String dumped = inPod("tolerations: [{operator: Exists}]")
                .replace("{name: web}", "{name: web, uid: u1, annotations: {meta.helm.sh/release-name: web}}");

        assertThat(apply(ChangeCheck.of(Scenario.parse(text(pool, dumped))).withSeeds("1..1"), BUMP))
                .hasFinding("pending", "default/deployment/web");
    }

    @Test
    void theJobsOfAScheduleDoNotFillTheCluster() {
        String often = CRON.replace("0 3 * * *", "* * * * *");

        assertThat(apply(on(WEB, often), BUMP + often.replace("nightly", "other")))
                .hasPassed();
    }

    @Test
    void triesATemplateThatWouldWait() {
        String idle = WEB.replace("replicas: 3", "replicas: 0");
        String onDelete = WEB.replace("Deployment", "StatefulSet")
                .replace("replicas: 3", "replicas: 3\n  updateStrategy: {type: OnDelete}");
        String canary = WEB.replace("apps/v1", "argoproj.io/v1alpha1")
                .replace("Deployment", "Rollout")
                .replace("replicas: 3", "replicas: 3\n  strategy: {canary: {steps: [{setWeight: 0}, {pause: {}}]}}");

        Map.of(idle, "job/web-manual", onDelete, "statefulset/web", canary, "rollout/web")
                .forEach((workload, object) -> {
                    assertThat(apply(on(workload), workload.replace("web:1", "web:2")))
                            .hasPassed();
                    assertThat(apply(on(workload), workload.replace("500m", "500")))
                            .hasFinding("pending", "default/" + object);
                });
    }

    @Test
    void anAilingWorkloadIsJudgedByWhatServes() {
        String crashing = annotated("towtank/run-for: 0s, towtank/exit-code: '1', towtank/ready-after: 5s");
        String crowded = WEB.replace("replicas: 3", "replicas: 9").replace("500m", "1900m");

        assertThat(apply(on(crashing), crashing.replace("web:2", "web:3"))).hasPassed();
        assertThat(apply(on(crowded), WEB.replace("500m", "500")).toText()).contains("it requests cpu=500", "FAILED");
    }

    static List<String> held() {
        String set = WEB.replace("Deployment", "StatefulSet");
        return List.of(
                set.replace("replicas: 3", "replicas: 3\n  updateStrategy: {rollingUpdate: {partition: 3}}"),
                set.replace("replicas: 3", "replicas: 1\n  updateStrategy: {type: OnDelete}"),
                WEB.replace("Deployment", "DaemonSet").replace("replicas: 3", "updateStrategy: {type: OnDelete}"));
    }

    @ParameterizedTest(name = "workload {index}")
    @MethodSource("held")
    void rollsOutWhatWaitsForAPerson(String workload) {
        ChangeCheck check = on(workload, SERVICE).withSeeds("1..1");

        assertThat(apply(check, workload.replace("web:1", "web:2"))).hasPassed();
        assertThat(apply(check, workload.replace("500m", "500")).findings())
                .extracting(Finding::code)
                .contains("pending");
    }

    @Test
    void triesWhatIsPausedOrIdleAndDoubtsASuspendedJob() {
        ChangeCheck check = on(WEB).withSeeds("1..1");
        String paused = BUMP.replace("replicas: 3", "replicas: 3\n  paused: true");
        String idle = BUMP.replace("Deployment", "StatefulSet").replace("replicas: 3", "replicas: 0");
        String cron = CRON.replace("schedule:", "suspend: true, schedule:").replace("cpu: 1", "cpu: 9");
        String job = hook("pre-upgrade", "").replace("spec: {template", "spec: {suspend: true, template");

        assertThat(apply(check, paused)).hasPassed();
        assertThat(apply(check, paused.replace("500m", "500"))).hasFinding("pending", "default/deployment/web");
        assertThat(apply(check, idle.replace("500m", "500"))).hasFinding("pending", "default/job/web-manual");
        assertThat(apply(check, cron)).hasFinding("pending", "default/job/nightly-manual");
        assertThat(apply(check, job).toText()).contains("INCONCLUSIVE", "no pod has tried its new template");
    }

    @Test
    void findsDowntimeThatGrows() {
        String flapping = annotated("towtank/run-for: 12m, towtank/exit-code: '1', towtank/ready-after: 20s")
                .replace("replicas: 3", "replicas: 1");
        ChangeCheck check = on(flapping);

        assertThat(apply(check, flapping.replace("web:2", "web:3"))).hasPassed();
        ChangeReview slower = apply(check, flapping.replace("20s", "3m"));
        assertThat(slower).hasFinding("downtime", "default/deployment/web");
        assertThat(slower.toText()).contains("without it: down for");
    }

    @Test
    void findsAFailedCheckThatFailsByMore() {
        for (String failing : List.of(
                "invariants: [min-ready=deployment/web:4]",
                "invariants: [{pods: {}, count: {max: 2}}]",
                "steps: [{at: end, expect: {pods: {}, count: {max: 2}}}]")) {
            ChangeCheck check = ChangeCheck.of(Scenario.parse(text(POOL + "\n" + failing, WEB)))
                    .withSeeds("1..1");
            String worse = WEB.replace("replicas: 3", failing.contains("min-ready") ? "replicas: 1" : "replicas: 6");

            assertThat(apply(check, SERVICE)).hasPassed();
            assertThat(apply(check, worse)).hasFinding("check", "cluster");
        }
    }

    @Test
    void findsALossThatIsSurvivedEvenLess() {
        String single = WEB.replace("replicas: 3", "replicas: 1");
        String pinned = inPod("nodeSelector: {kubernetes.io/hostname: pool-1}").replace("replicas: 3", "replicas: 1");
        ChangeCheck check = on(single).withSeeds("1..1").withLoss("node");

        assertThat(apply(check, single.replace("web:1", "web:2"))).hasPassed();
        assertThat(apply(check, pinned).toText()).contains("[not-survived]", "with the change: down for good");
    }

    @Test
    void whatAChartDropsIsAGapIfPodsDependOnIt() {
        String marks = ", labels: {app.kubernetes.io/managed-by: Helm, app.kubernetes.io/instance: shop}}";
        String web =
                inPod("volumes: [{name: v, configMap: {name: settings}}]").replace("{name: web}", "{name: web" + marks);
        String service = SERVICE.replace("{name: web}", "{name: web" + marks);
        String used = document("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings" + marks + "}");
        ChangeCheck check =
                on(web, service, used, used.replace("settings", "web")).withSeeds("1..1");

        assertThat(apply(check, web + service + used)).hasPassed();
        assertThat(apply(check, web.replace("web:2", "web:3"))).hasPassed();
        assertThat(apply(check, web + service).toText()).contains("INCONCLUSIVE", "deployment/web uses it");
        assertThat(apply(check, web + used).toText()).contains("INCONCLUSIVE", "service/web");
    }

    @Test
    void theThreadsChangeNothing() {
        String change = inPod("priorityClassName: hihg");

        assertThat(apply(on(WEB).withThreads(1), change).toJson())
                .isEqualTo(apply(on(WEB).withThreads(3), change).toJson());
    }
}
