package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Extension;
import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Change;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.plugins.controllers.ControllerSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaSetTest {
    private static Rig replicas(int count, Extension... extensions) {
        return new Rig(Rig.app("ReplicaSet", "replicas: " + count), extensions);
    }

    @ParameterizedTest
    @CsvSource({"1, 9, 11", "10, 18, 20"})
    void podsThatFailAtOnceAreReplacedAsFastAsTheRealControllerDoes(int replicas, int least, int most) {
        Simulation sim = Simulation.builder()
                .add("""
            {apiVersion: v1, kind: Node, metadata: {name: a}, status: {capacity: {cpu: 1, memory: 1Gi}}}
            ---
            {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: r}, spec: {replicas: %d,
              selector: {matchLabels: {app: r}}, template: {metadata: {labels: {app: r}},
                spec: {nodeName: a, nodeSelector: {disk: ssd}, containers: [{name: c, image: i}]}}}}
            """.replace("%d", Integer.toString(replicas)))
                .build();
        sim.runFor(Duration.ofSeconds(100));

        assertThat(sim.server().list(Kind.POD)).hasSizeBetween(100 * least, 100 * most);
    }

    @Test
    void replicasShareOneSpecAndOneSetOfLabels() {
        List<Pod> pods = replicas(3).settle().all(Kind.POD);

        assertThat(pods).hasSize(3).allSatisfy(pod -> {
            assertThat(pod.spec()).isSameAs(pods.get(0).spec());
            assertThat(pod.labels()).isSameAs(pods.get(0).labels());
        });
    }

    @Test
    void createsABurstAtOnceAndThenTwentyASecond() {
        Rig rig = replicas(200);

        assertThat(rig.run(0).all(Kind.POD)).hasSize(30);
        assertThat(rig.run(5).all(Kind.POD)).hasSize(130);
    }

    @Test
    void theFlagsSetTheRateLimit() {
        Rig rig = replicas(200, ControllerSettings.of(Map.of("kube-api-qps", 2, "kube-api-burst", 5)));

        assertThat(rig.run(10).all(Kind.POD)).hasSize(25);
    }

    @Test
    void theFlagControllersSwitchesOneOffByEitherOfItsNames() {
        for (String name : List.of("replicaset", "replicaset-controller")) {
            Rig rig = new Rig(
                    Rig.app("Deployment", "replicas: 1"), ControllerSettings.of(Map.of("controllers", "*,-" + name)));

            assertThat(rig.run(5).all(Kind.REPLICA_SET)).hasSize(1);
            assertThat(rig.all(Kind.POD)).isEmpty();
        }
    }

    @Test
    void aRealFlagThatIsNotModelledWarnsAndAnUnknownOneIsRefused() {
        assertThat(replicas(1, ControllerSettings.of(Map.of("leader-elect", true)))
                        .sim
                        .warnings())
                .singleElement()
                .asString()
                .contains("leader-elect is not modelled");
        assertThatThrownBy(() -> replicas(1, ControllerSettings.of(Map.of("kube-api-qsp", 1))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("did you mean \"kube-api-qps\"");
        assertThatThrownBy(() -> replicas(1, ControllerSettings.of(Map.of("controllers", "jobs"))))
                .hasMessageContaining("unknown controller \"jobs\"");
    }

    @Test
    void aRefusalEndsTheSlowStartAndSetsAConditionUntilItPasses() {
        String ceiling = "---\n"
                + "{apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Pod, max: {cpu:"
                + " 1}}]}}\n";
        Rig rig = new Rig(ceiling + Rig.app("ReplicaSet", "replicas: 20")).run(0);

        // One try, and one more because the status has changed.
        assertThat(rig.messages("FailedCreate")).hasSize(2);
        assertThat(rig.reason(Kind.REPLICA_SET, "ReplicaFailure")).isEqualTo("FailedCreate");

        rig.settle().sim.server().delete(Kind.LIMIT_RANGE.key("l"), Deletion.DEFAULT);

        assertThat(rig.settle().all(Kind.POD)).hasSize(20);
        assertThat(rig.get(Kind.REPLICA_SET).conditions().all()).isEmpty();
    }

    @Test
    void aFailedPodIsReplacedBecauseOfItsFailureAndStaysAtScaleZero() {
        Rig rig = replicas(1).settle();
        rig.fail(rig.all(Kind.POD).get(0));
        long failure = rig.sim.journal().lastId();
        List<Long> causes = new ArrayList<>();
        rig.sim.journal().subscribe(entry -> {
            if (entry instanceof Change change && change.before() == null && change.after() instanceof Pod) {
                causes.add(change.cause());
            }
        });

        assertThat(rig.settle().all(Kind.POD)).hasSize(2);
        assertThat(causes).containsExactly(failure);
        assertThat(rig.set(Kind.REPLICA_SET, "replicas", 0).settle().all(Kind.POD))
                .extracting(Pod::phase)
                .containsExactly(Phase.FAILED);
    }

    @Test
    void thePodThatHasBeenReadyForLessTimeGoesFirst() {
        Rig rig = replicas(1).run(3600);
        List<String> first = rig.names(Kind.POD);

        rig.set(Kind.REPLICA_SET, "replicas", 4)
                .run(60)
                .set(Kind.REPLICA_SET, "replicas", 1)
                .settle();

        assertThat(rig.names(Kind.POD)).isEqualTo(first);
    }

    @Test
    void aLargeSetThatShrinksOneByOneAlwaysTakesFromTheFullestNode() {
        Rig rig = new Rig(Rig.app("Deployment", "replicas: 1200")).settle();

        for (int replicas = 1199; replicas >= 1120; replicas--) {
            List<Integer> expected = sizes(rig);
            expected.set(3, expected.get(3) - 1);

            assertThat(sizes(rig.set(Kind.DEPLOYMENT, "replicas", replicas).settle()))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    /** The numbers of pods on the nodes, the largest last. */
    private static List<Integer> sizes(Rig rig) {
        Map<String, Integer> perNode = new TreeMap<>();
        rig.all(Kind.POD).forEach(pod -> perNode.merge(pod.nodeName(), 1, Integer::sum));
        return new ArrayList<>(perNode.values().stream().sorted().toList());
    }

    @Test
    void aReplicationControllerIsKeptToo() {
        Rig rig = new Rig(
                "{apiVersion: v1, kind: ReplicationController, metadata: {name: w}, spec: {replicas: 2, template:"
                        + " {metadata: {labels: {app: w}}, spec: {"
                        + Rig.CONTAINERS + "}}}}");

        assertThat(rig.settle().get(Kind.REPLICATION_CONTROLLER).status().integer("readyReplicas", 0))
                .isEqualTo(2);
    }
}
