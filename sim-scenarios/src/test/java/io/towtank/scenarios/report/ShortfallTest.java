package io.towtank.scenarios.report;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Samples;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShortfallTest {
    private static final String SERVICE = document(
            "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}");
    private static final String QUOTA =
            document("{apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {pods: '1'}}}");
    private static final String NODE_FAILS = "steps: [{at: 1m, failNode: pool-1}]\n";

    private static Simulation play(String spec, String... documents) {
        return Samples.play(spec, documents).simulation();
    }

    private static List<String> causes(Why why) {
        return why.causes().stream().map(Why::heading).toList();
    }

    @Test
    void fullStrengthIsSaidPlainly() {
        assertThat(Why.of(play("duration: 1m", WEB), "deployment/web"))
                .hasToString("deployment/web is at full strength: 3 of 3 pods serve\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Deployment", "StatefulSet", "ReplicaSet", "DaemonSet", "Service"})
    void aPodOnADeadNodeIsMissingThoughTheApiShowsItReady(String kind) {
        String workload = kind.equals("Service") ? WEB : WEB.replace("Deployment", kind);
        Simulation simulation = play(
                NODE_FAILS + "duration: 70s",
                kind.equals("DaemonSet") ? workload.replace("  replicas: 3\n", "") : workload,
                SERVICE);
        Pod lost = simulation.server().list(Kind.POD).stream()
                .filter(pod -> pod.nodeName().equals("pool-1"))
                .findFirst()
                .orElseThrow();

        Why why = Why.of(simulation, kind.toLowerCase(Locale.ROOT) + "/web");

        assertThat(why.heading()).endsWith("/web is short of pods: 2 of 3 pods serve");
        assertThat(causes(why))
                .containsExactly(
                        "1 pod is on a node that died, though the API still shows Ready (" + lost.name() + ")");
        assertThat(why.lines()).extracting(Why.Line::text).contains("failNode node/pool-1");
        assertThat(Why.of(simulation, lost.key()).toString()).containsSubsequence("does not serve", "failNode");
    }

    @Test
    void equalCausesAreToldOnceAndDifferentOnesApart() {
        Simulation simulation = play(
                NODE_FAILS + "duration: 70s",
                WEB.replace("replicas: 3", "replicas: 8").replace("500m", "3"));

        Why why = Why.of(simulation, "deployment/web");

        assertThat(why.heading()).endsWith("2 of 8 pods serve");
        assertThat(causes(why)).hasSize(2);
        assertThat(causes(why).get(0)).containsSubsequence("5 pods are Pending", "Insufficient cpu", "and 2 more");
        assertThat(causes(why).get(1)).startsWith("1 pod is on a node that died");
        assertThat(Json.parse(why.toJson(), "why").objects("causes")).hasSize(2);
    }

    @Test
    void aCrashLoopIsOneCause() {
        Simulation simulation =
                play("behaviours: [{selector: app=web, runFor: 1s..3s, exitCode: 7}]\nduration: 4m", WEB);

        Why why = Why.of(simulation, "deployment/web");

        assertThat(why.heading()).contains("0 of 3 pods serve; it has been down since");
        assertThat(causes(why))
                .singleElement()
                .asString()
                .startsWith("3 pods are crash-looping: container web exited with 7");
    }

    @Test
    void podsThatAQuotaRefusedAreCountedForTheDeploymentItsReplicaSetAndItsService() {
        Simulation simulation = play("duration: 1m", QUOTA, WEB, SERVICE);
        String set = simulation.server().list(Kind.REPLICA_SET).get(0).name();

        for (String target : List.of("deployment/web", "replicaset/" + set, "service/web")) {
            Why why = Why.of(simulation, target);
            assertThat(why.heading()).isEqualTo(target + " is short of pods: 1 of 3 pods serve");
            assertThat(causes(why))
                    .singleElement()
                    .asString()
                    .containsSubsequence("2 pods have not been created", "exceeded quota: few");
        }
    }

    @Test
    void aStatefulSetWaitsForItsFirstPod() {
        Simulation simulation = play(
                "behaviours: [{selector: app=web, readyAfter: never}]\nduration: 1m",
                WEB.replace("Deployment", "StatefulSet"));

        assertThat(causes(Why.of(simulation, "statefulset/web")))
                .containsExactly(
                        "1 pod is Running but not Ready (web-0)",
                        "2 pods have not been created: the StatefulSet waits for web-0");
    }

    @Test
    void aSelectorThatMatchesNothingIsNamed() {
        Simulation simulation = play("duration: 1m", WEB, SERVICE.replace("app: web", "app: wbe"));

        assertThat(causes(Why.of(simulation, "service/web")))
                .containsExactly(
                        "its selector app=wbe matches no pod in the namespace default, whose pods have app=web");
    }

    @Test
    void aFailedJobTellsOfItsPods() {
        Simulation simulation = play("behaviours: [{runFor: 5s, exitCode: 1}]", document("""
                {apiVersion: batch/v1, kind: Job, metadata: {name: once}, spec: {backoffLimit: 1,
                  template: {spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}"""));

        Why why = Why.of(simulation, "job/once");

        assertThat(why.heading()).isEqualTo("job/once wants no pods: it has failed (BackoffLimitExceeded)");
        assertThat(causes(why)).singleElement().asString().startsWith("2 pods are Failed: container c exited with 1");
    }

    @Test
    void aContainerThatOnceRestartedAndNowLacksItsImageIsNotCrashLooping() {
        Simulation simulation = play("""
    duration: 15m
    steps:
      - {at: 1m, rebootNode: pool-1}
      - {at: 5m, behaviours: [{selector: app=web, imagePull: fails}]}
      - {at: 6m, rebootNode: pool-1}""", WEB.replace("image:", "imagePullPolicy: Always, image:"));

        assertThat(causes(Why.of(simulation, "deployment/web")))
                .singleElement()
                .asString()
                .contains("ImagePull", "web:1")
                .doesNotContain("crash-looping", "exited");
    }

    @Test
    void aDeadNodeIsNotJustReady() {
        Simulation simulation = play(NODE_FAILS + "duration: 70s", WEB);

        assertThat(Why.of(simulation, "node/pool-1").heading())
                .endsWith("is Ready in the API, but its pods have not served since it died");
        assertThat(Why.of(simulation, "node/pool-2").heading()).endsWith("is Ready");
        assertThat(Why.of(play(NODE_FAILS + "duration: 70s"), "node/pool-1").heading())
                .endsWith("is Ready in the API, but it has died");
    }

    @Test
    void theReportNamesTheDeadNodeOfAPodThatCannotEnd() {
        assertThat(Report.of(Samples.play(NODE_FAILS + "duration: 10m", WEB.replace("Deployment", "StatefulSet")))
                        .toText())
                .containsPattern(
                        "first at 1m0s, node/pool-1.*\n  at the end, pod/web-. is Terminating on pool-1, which is down");
    }

    @Test
    void aFailingCronJobAndItsJobSayWhyNoPodRuns() {
        String cronJob = document(
                "{apiVersion: batch/v1, kind: CronJob, metadata: {name: c}, spec: {schedule: '1 * * * *', jobTemplate: {spec: {backoffLimit: 1,"
                        + " template: {metadata: {annotations: {towtank/run-for: 10s, towtank/exit-code: '1'}}, spec: {restartPolicy: Never, containers: [{name: c, image: c}]}}}}}}");
        Simulation simulation = play("duration: 75s", cronJob);
        Key<?> job = simulation.server().list(Kind.JOB).get(0).key();
        assertThat(causes(Why.of(simulation, job)))
                .contains("1 pod has not been created: a Job backs off after a failed pod");

        assertThat(Why.of(play("duration: 5m", cronJob), "cronjob/c").heading())
                .endsWith("none of its Jobs is active, and the last, " + job.name() + ", has failed");
    }

    @Test
    void anotherObjectIsHeadedByItsConditionsWhateverItsKind() {
        Simulation simulation = play(
                "duration: 1m",
                WEB,
                document(
                        "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}}"),
                document("{apiVersion: example.com/v1, kind: Thing, metadata: {name: t}, spec: {}}"));

        assertThat(Why.of(simulation, "pdb/b").heading()).endsWith("has DisruptionAllowed=False (InsufficientPods)");
        assertThat(Why.of(simulation, "thing/t").heading()).isEqualTo("thing/t exists");
    }
}
