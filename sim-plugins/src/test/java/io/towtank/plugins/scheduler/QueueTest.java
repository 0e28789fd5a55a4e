package io.towtank.plugins.scheduler;

import static io.towtank.plugins.scheduler.Rig.configuration;
import static io.towtank.plugins.scheduler.Rig.node;
import static io.towtank.plugins.scheduler.Rig.nodes;
import static io.towtank.plugins.scheduler.Rig.pod;
import static io.towtank.plugins.scheduler.Rig.priorities;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Permit;
import io.towtank.core.scheduler.PermitPlugin;
import io.towtank.core.scheduler.PluginFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QueueTest {
    @Test
    void priorityComesFirstAndThenTheTimeOfEntering() {
        Rig rig = new Rig(
                priorities(), node("w", 9), pod("a", 1, ""), pod("b", 1, "priorityClassName: p1"), pod("c", 1, ""));

        assertThat(rig.order()).containsExactly("b", "a", "c");
    }

    @Test
    void aPodThatBacksOffYieldsToActiveOnesButAnIdleSchedulerTakesItAtOnce() {
        Rig rig = new Rig(priorities(), node("w", 1), pod("failed", 2, "priorityClassName: p1"));
        rig.run(100);

        rig.apply(node("big", 9), pod("new", 1, ""));

        assertThat(rig.order()).containsExactly("failed", "new", "failed");
        assertThat(rig.attempts("failed")).containsExactly(0L, 100L);
    }

    @Test
    void aFailureResetsTheTimeOfEntering() {
        Rig rig = new Rig(node("w", 1), pod("a", 2, ""), pod("b", 4, ""));
        rig.run(10);
        rig.apply(node("m", 2, "", "unschedulable: true"));
        rig.run(20_000);

        rig.apply(node("big", 9));

        assertThat(rig.order()).containsExactly("a", "b", "a", "b", "a");
    }

    @Test
    void withoutNodesAPodBacksOffToWholeSecondsWhateverHappens() {
        Rig rig = new Rig(pod("p", 1, ""));
        assertThat(rig.sim.isSettled()).isTrue();
        rig.run(35_000);

        rig.apply(node("w", 1));
        rig.sim.runUntilSettled();

        assertThat(rig.attempts("p")).containsExactly(0L, 2000L, 5000L, 10_000L, 19_000L, 30_000L, 41_000L);
        assertThat(rig.about("p").get(0).message()).isEqualTo("no nodes available to schedule pods");
        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    @Test
    void aPodWithoutRoomWakesOnlyForABigNodeOrADeletion() {
        Rig rig = new Rig(node("w", 2), pod("x", 1, "nodeName: w"), pod("z", 1, "nodeName: w"), pod("p", 2, ""));

        rig.apply(node("small", 1), node("w", 2, "new: label", ""));
        rig.delete("x", 30);
        assertThat(rig.about("p")).hasSize(1);
        rig.delete("x", 0);
        assertThat(rig.about("p")).hasSize(2);
        rig.apply(node("big", 2));
        assertThat(rig.nodeOf("p")).isEqualTo("big");
    }

    @Test
    void aFinishedPodFreesItsRoom() {
        Rig rig = new Rig(node("w", 1), pod("x", 1, "nodeName: w"), pod("p", 1, ""));

        rig.sim.server().patch(Rig.key("x"), pod -> pod.withStatus(pod.status().withPhase(Phase.FAILED)));
        rig.run(0);

        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    @Test
    void nodeChangesWakeTheCordonTaintAndAffinityPluginsInTurn() {
        String taint = "taints: [{key: k, effect: NoSchedule}]";
        Rig rig = new Rig(node("w", 1, "", "unschedulable: true, " + taint), pod("p", 1, "nodeSelector: {disk: ssd}"));

        rig.apply(node("w", 1, "", "unschedulable: false, " + taint));
        rig.apply(node("w", 1, "", "taints: []"));
        rig.apply(node("w", 1, "disk: hdd", ""));
        rig.apply(node("w", 1, "disk: ssd", ""));

        assertThat(rig.about("p"))
                .map(decision -> decision.node() != null
                        ? decision.node()
                        : decision.rejected().get("w").plugin())
                .containsExactly("NodeUnschedulable", "TaintToleration", "NodeAffinity", "w");
    }

    @Test
    void onlyMatchingPodsWakeAffinityAndSpread() {
        String host = "topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}";
        Rig rig = new Rig(
                node("a", 9),
                node("b", 9, "", "unschedulable: true"),
                pod("w1", "app: web", 1, "nodeName: a"),
                pod(
                        "spread",
                        "app: web",
                        1,
                        "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " + host + "}]"),
                pod(
                        "near",
                        1,
                        "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{"
                                + host.replace("web", "db") + "}]}}"));

        rig.apply(pod("other", "app: other", 1, "nodeName: a"));
        assertThat(rig.decisions).hasSize(2);
        rig.apply(pod("w2", "app: web", 1, "nodeName: b"), pod("db", "app: db", 1, "nodeName: a"));

        assertThat(List.of(rig.nodeOf("spread"), rig.nodeOf("near"))).containsOnly("a");
    }

    @Test
    void aClaimWakesItsPodWhichThenWaitsForItsVolume() {
        Rig rig = new Rig(
                node("w", 1),
                pod("p", 1, "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"),
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, provisioner:"
                        + " disk.example.com, volumeBindingMode: WaitForFirstConsumer}");
        Key<Unstructured> claim = Kind.PERSISTENT_VOLUME_CLAIM.key("default", "data");

        rig.apply("{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: late,"
                + " accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
        rig.run(5000);
        assertThat(rig.sim.server().get(claim).meta().annotations().string("volume.kubernetes.io/selected-node"))
                .isEqualTo("w");
        assertThat(rig.nodeOf("p")).isEmpty();
        rig.apply("{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv}, spec: {capacity: {storage: 1Gi},"
                + " accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: h}}}");
        rig.sim
                .server()
                .patch(
                        claim,
                        old -> old.withSpec(old.spec().with("volumeName", "pv"))
                                .withMeta(old.meta().withAnnotation("pv.kubernetes.io/bind-completed", "yes")));
        rig.sim.runUntilSettled();

        assertThat(rig.nodeOf("p")).isEqualTo("w");
        assertThat(rig.sim.elapsed()).isLessThanOrEqualTo(Duration.ofSeconds(6));
    }

    @Test
    void whatHappensDuringAnAttemptCountsWhenItFails() {
        PermitPlugin waits = (pod, node) -> Permit.waitAtMost(Duration.ofSeconds(5));
        UnaryOperator<SimulationBuilder> tune = builder -> builder.with(PluginFactory.of("Waits", handle -> waits));
        Rig quiet = new Rig(tune, node("w", 1), pod("p", 1, ""));
        Rig busy = new Rig(tune, node("w", 1), pod("p", 1, ""));

        busy.apply(node("m", 1));
        quiet.run(60_000);
        busy.run(60_000);

        assertThat(quiet.attempts("p")).containsExactly(0L);
        assertThat(busy.attempts("p")).containsExactly(0L, 5000L);
    }

    @Test
    void aParkedPodIsRetriedOnTheFirstHalfMinuteAfterFiveMinutes() {
        Rig rig = new Rig(node("w", 1));
        rig.run(29_000);
        rig.apply(pod("p", 2, ""));
        assertThat(rig.sim.isSettled()).isTrue();

        rig.run(400_000);

        assertThat(rig.attempts("p")).containsExactly(29_000L, 330_000L);
        assertThat(rig.sim.journal().entries())
                .filteredOn(Note.class::isInstance)
                .map(note -> ((Note) note).message())
                .contains("fits no node: NodeResourcesFit refused 1 node (w)");
    }

    @Test
    void aGatedPodIsNotTriedUntilItsGatesAreGone() {
        Rig rig = new Rig(node("w", 1), pod("p", 1, "schedulingGates: [{name: example.com/gate}]"));
        rig.run(3_600_000);
        assertThat(rig.sim.events()).isEmpty();

        rig.sim
                .server()
                .patch(Rig.key("p"), pod -> pod.withSpec(pod.specFields().without("schedulingGates")));
        rig.run(0);

        assertThat(rig.nodeOf("p")).isEqualTo("w");
    }

    @Test
    void bindingsKeepToTheClientsRateUnlessTheTimingIsInstant() {
        String[] documents = {
            configuration("clientConnection: {qps: 2, burst: 4}"),
            nodes(2, 9),
            IntStream.range(0, 10).mapToObj(i -> pod("p" + i, 1, "")).collect(Collectors.joining("\n---\n"))
        };
        Simulation limited = Rig.builder(documents).timing(Timing.realistic()).build();
        Simulation instant = Rig.builder(documents).build();

        limited.runUntilSettled();
        instant.runUntilSettled();

        assertThat(limited.elapsed()).isBetween(Duration.ofMillis(3000), Duration.ofMillis(3020));
        assertThat(instant.elapsed()).isZero();
    }
}
