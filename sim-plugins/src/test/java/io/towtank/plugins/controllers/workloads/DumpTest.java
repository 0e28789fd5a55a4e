package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Workloads as {@code kubectl get} prints them: with upstream's hashes, and without their ControllerRevisions. */
class DumpTest {
    private static final String BORN = "creationTimestamp: '2024-05-01T00:00:00Z'";

    private static String owned(String kind, String name) {
        return BORN + ", ownerReferences: [{apiVersion: apps/v1, kind: " + kind + ", name: " + name + ", uid: " + name
                + ", controller: true}]";
    }

    private static String pods(String kind, String owner, String label) {
        StringBuilder pods = new StringBuilder();
        for (int i = 0; i < 4; i++) {
            pods.append("---\n{apiVersion: v1, kind: Pod, metadata: {name: w-" + i + ", labels: {app: w, " + label
                    + "}, " + owned(kind, owner)
                    + "}, spec: {nodeName: n" + (i + 1) + ", " + Rig.CONTAINERS
                    + "}, status: {phase: Running, conditions: "
                    + "[{type: Ready, status: 'True', lastTransitionTime: '2024-05-01T00:00:00Z'}]}}\n");
        }
        return pods.toString();
    }

    private static String workload(String kind) {
        return Rig.app(kind, kind.equals("DaemonSet") ? "" : "replicas: 4")
                .replace("{name: w}", "{name: w, uid: w, " + BORN + "}");
    }

    private static void assertAtRest(Rig rig) {
        assertThat(rig.run(3600).names(Kind.POD)).containsExactly("w-0", "w-1", "w-2", "w-3");
        assertThat(rig.sim.events()).isEmpty();
    }

    @Test
    void aDeploymentKnowsItsReplicaSetThoughAnOlderServerPrintedIt() {
        String set = """
            ---
            apiVersion: apps/v1
            kind: ReplicaSet
            metadata: {name: w-abc, uid: w-abc, labels: {app: w, pod-template-hash: abc}, OWNED}
            spec:
              replicas: 4
              selector: {matchLabels: {app: w, pod-template-hash: abc}}
              template:
                metadata: {creationTimestamp: null, labels: {app: w, pod-template-hash: abc}}
                spec: {securityContext: {}, dnsPolicy: ClusterFirst, containers: [{name: c, image: 'app:1', resources: {}}]}
            """.replace("OWNED", owned("Deployment", "w"));
        Rig rig = new Rig(workload("Deployment") + set + pods("ReplicaSet", "w-abc", "pod-template-hash: abc"));

        assertAtRest(rig);
        assertThat(rig.names(Kind.REPLICA_SET)).containsExactly("w-abc");
    }

    @ParameterizedTest
    @ValueSource(strings = {"StatefulSet", "DaemonSet"})
    void podsAreUpToDateUntilTheTemplateChanges(String name) {
        Kind<Unstructured> kind = name.equals("DaemonSet") ? Kind.DAEMON_SET : Kind.STATEFUL_SET;
        Rig rig = new Rig(workload(name) + pods(name, "w", "controller-revision-hash: abc"));

        assertAtRest(rig);
        rig.sim.stopComponent("controllers");
        rig.sim.startComponent("controllers");
        assertAtRest(rig);
        assertThat(rig.setImage(kind, "app:2").settle().images()).hasSize(4).containsOnly("app:2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"StatefulSet", "DaemonSet"})
    void podsOfTwoRevisionsEarnAWarning(String kind) {
        String pods = pods(kind, "w", "controller-revision-hash: abc");
        assertThat(new Rig(workload(kind) + pods).settle().sim.warnings()).isEmpty();
        assertThat(new Rig(workload(kind) + pods.replaceFirst("abc", "new"))
                        .settle()
                        .sim
                        .warnings())
                .singleElement()
                .asString()
                .contains("/w: ", "mid-rollout");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        StatefulSet | currentRevision: abc, updateRevision: new
        DaemonSet   | observedGeneration: 1, currentNumberScheduled: 4
        """)
    void aStatusThatTellsOfARolloutEarnsAWarning(String kind, String status) {
        String workload = workload(kind).replace("}, spec: {selector", "}, status: {" + status + "}, spec: {selector");
        assertThat(new Rig(workload + pods(kind, "w", "controller-revision-hash: abc"))
                        .settle()
                        .sim
                        .warnings())
                .singleElement()
                .asString()
                .contains("mid-rollout");
    }

    @Test
    void aTemplateThatChangesAtTimeZeroIsRolledOut() {
        Rig rig = new Rig(workload("StatefulSet") + pods("StatefulSet", "w", "controller-revision-hash: abc"));

        assertThat(rig.setImage(Kind.STATEFUL_SET, "app:2").settle().images())
                .hasSize(4)
                .containsOnly("app:2");
    }
}
