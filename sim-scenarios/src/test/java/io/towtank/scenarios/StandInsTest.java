package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.document;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.towtank.core.availability.Account;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.plugins.standins.StandIn;
import io.towtank.scenarios.whatif.WhatIf;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StandInsTest {
    private static final String DATABASE = document("""
        {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db, uid: u1},
          spec: {instances: 2, backup: {resources: {limits: {cpu: 1}}}, resources: {requests: {cpu: "3"}}}}""");
    private static final String LINE =
            "standIns: [{kind: Cluster.postgresql.cnpg.io, like: StatefulSet, replicas: spec.instances, resources: spec.resources}]";

    private static String budget(String labels) {
        return document(
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {maxUnavailable: 1, selector: {matchLabels: %s}}}"
                        .formatted(labels));
    }

    private static String podOfDump(int number) {
        return document("""
            {apiVersion: v1, kind: Pod, metadata: {name: db-%1$d, uid: p%1$d, labels: {cluster: db, serial: "%1$d"}, ownerReferences:
              [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: db, uid: u1, controller: true}]},
              spec: {nodeName: pool-%1$d, priorityClassName: data, priority: 9, containers: [{name: c, image: pg}]}}""".formatted(number));
    }

    @Test
    void theGapPrintsTheLineThatClosesIt() {
        assertThat(Samples.play("", DATABASE).warnings())
                .singleElement()
                .asString()
                .endsWith(LINE);
        assertThat(Samples.play(LINE, DATABASE).warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"StatefulSet", "Deployment"})
    void theResourceIsAWorkload(String like) {
        Result result = Samples.play(
                LINE.replace("StatefulSet", like) + """

                steps:
                  - {at: 1m, scale: {target: cluster/db, replicas: 4}}
                  - {at: 2m, expect: {readyPods: cluster/db, min: 3}}
                  - {at: 2m, expect: {readyPods: LIKE/db, min: 3}}
                  - {at: 2m, expect: {pods: {phase: Pending}, count: 1}}
                  - {at: 2m, expect: {downtime: cluster/db, max: 0s}}""".replace("LIKE", like),
                DATABASE,
                budget("{cnpg.io/cluster: db}"));
        assertThat(result.conclusion()).as(result.toString()).isEqualTo(Conclusion.PASSED);
        assertThat(result.availability())
                .extracting(Account::name, Account::wanted)
                .containsExactly(tuple("default/cluster/db", 4));
        assertThat(result.simulation()
                        .server()
                        .list(Kind.POD_DISRUPTION_BUDGET)
                        .get(0)
                        .status()
                        .get("expectedPods"))
                .isEqualTo(4L);
    }

    @Test
    void whatItCannotFollowIsAGap() {
        assertThat(Stream.of(
                        Samples.play(LINE, DATABASE, budget("{cluster: db, role: primary}")),
                        Samples.play(LINE.replace("spec.instances", "spec.instance"), DATABASE),
                        Samples.play(LINE.replace("spec.resources", "spec.resource"), DATABASE)))
                .allSatisfy(result ->
                        assertThat(result.gaps()).extracting(ListedGap::code).containsExactly("stand-in"));
    }

    @ParameterizedTest
    @CsvSource({"StatefulSet, true", "StatefulSet, false", "Deployment, true", "Deployment, false"})
    void aLostPodOfADumpIsCopied(String like, boolean withResource) {
        Result result = Samples.play(
                LINE.replace("StatefulSet", like) + "\nsteps: [{at: 1m, drain: pool-1}]",
                withResource ? DATABASE : "",
                podOfDump(1),
                podOfDump(2),
                budget("{cluster: db}").replace("maxUnavailable", withResource ? "maxUnavailable" : "minAvailable"));
        assertThat(result.warnings()).allMatch(warning -> warning.contains("inferred"));
        assertThat(Samples.pods(result))
                .allMatch(pod -> pod.isReady() && !pod.nodeName().equals("pool-1"));
        assertThat(Samples.pods(result))
                .extracting(pod -> pod.labels().get("serial"))
                .containsExactlyInAnyOrder("1", "2");
        assertThat(Samples.pods(result)).extracting(Pod::uid).contains("p2");
    }

    @Test
    void aResourceThatOwnsAWorkloadIsLeftToIt() {
        String owned = Samples.WEB.replace(
                "metadata: {name: web}",
                "metadata: {name: web, ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: db, uid: u1}]}");
        assertThat(Samples.pods(Samples.play(LINE, DATABASE, owned))).hasSize(3);
    }

    @Test
    void aStandInFromJavaTakesPartInALoss() {
        Scenario scenario = Samples.onPool("", DATABASE)
                .with(StandIn.likeDeployment("Cluster.postgresql.cnpg.io")
                        .replicas("spec.instances")
                        .resources("spec.resources"));
        assertThat(WhatIf.of(scenario).survive("zone").conclusion()).isEqualTo(Conclusion.PASSED);
        assertThatThrownBy(() -> StandIn.likeDeployment("Cluster")).hasMessageContaining("KIND.GROUP");
    }

    @ParameterizedTest
    @CsvSource({"'a, b', true", "a, false"})
    void aPodThatMayHaveLeftItsDiskIsAGap(String zones, boolean gap) {
        Result result = Scenario.parse(
                        Samples.text(
                                """
                        nodeGroups: [{name: pool, size: 2, zones: [%s]}]
                        standIns: [{kind: Cluster.db.example, like: StatefulSet, replicas: spec.instances}]
                        steps: [{at: 1m, drain: pool-1}]
                        """.formatted(zones),
                                Samples.document(
                                        "{apiVersion: db.example/v1, kind: Cluster, metadata: {name: db}, spec: {instances: 2, storage: {size: 1Gi}}}")))
                .play();

        assertThat(result.gaps().stream().anyMatch(each -> each.code().equals("stand-in-disk")))
                .isEqualTo(gap);
    }
}
