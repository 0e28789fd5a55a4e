package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DaemonSetTest {
    private static final Kind<Unstructured> KIND = Kind.DAEMON_SET;
    private static final List<Fields> CLOSED = List.of(Fields.of("key", "closed", "effect", "NoSchedule"));

    @Test
    void aFailedPodIsDeletedAfterABackOffThatDoubles() {
        Rig rig = new Rig(Rig.app("DaemonSet", "")).run(100);
        List<Long> waits = new ArrayList<>();

        for (int i = 0; i < 6; i++) {
            Pod pod = rig.all(Kind.POD).stream()
                    .filter(each -> each.nodeName().equals("n1"))
                    .findFirst()
                    .orElseThrow();
            rig.fail(pod);
            Duration failed = rig.sim.elapsed();
            rig.sim.runUntil(() -> rig.sim.server().get(pod.key()) == null, Duration.ofMinutes(1));
            waits.add(rig.sim.elapsed().minus(failed).toSeconds());
            rig.run(0);
        }

        assertThat(waits).containsExactly(0L, 1L, 2L, 4L, 8L, 16L);
        assertThat(rig.messages("FailedDaemonPod")).hasSize(6);
    }

    @Test
    void aSurgeStartsTheNewPodBeforeTheOldOneGoes() {
        Rig rig = new Rig(Rig.app(
                        "DaemonSet",
                        "minReadySeconds: 3, updateStrategy: {rollingUpdate: {maxSurge: 30%, maxUnavailable: 0}}"))
                .run(100);

        rig.setImage(KIND, "app:2").settle();

        assertThat(rig.times("SuccessfulCreate")).endsWith(100L, 100L, 105L, 105L);
        assertThat(rig.times("SuccessfulDelete")).containsExactly(105L, 105L, 110L, 110L);
        assertThat(rig.images()).hasSize(4).containsOnly("app:2");
    }

    @Test
    void unavailablePodsAreAllUpdatedAtOnce() {
        Rig rig = new Rig(Rig.app("DaemonSet", "", "towtank/ready-after: never")).run(100);

        assertThat(rig.setImage(KIND, "app:2").run(10).times("SuccessfulDelete"))
                .containsExactly(100L, 100L, 100L, 100L);
    }

    @Test
    void onDeleteLeavesOldPodsAlone() {
        Rig rig = new Rig(Rig.app("DaemonSet", "updateStrategy: {type: OnDelete}")).settle();

        assertThat(rig.setImage(KIND, "app:2").settle().images()).hasSize(4).containsOnly("app:1");
        assertThat(rig.get(KIND).status().has("updatedNumberScheduled")).isFalse();
    }

    @Test
    void aDeletedNodeLeavesTheCounts() {
        Rig rig = new Rig(Rig.app("DaemonSet", "")).settle();

        rig.sim.server().delete(Kind.NODE.key("n2"), Deletion.DEFAULT);

        assertThat(rig.settle().all(Kind.POD)).hasSize(3);
        assertThat(rig.get(KIND).status().toMap())
                .containsEntry("desiredNumberScheduled", 3L)
                .containsEntry("numberReady", 3L);
    }

    @Test
    void aSurgeDeletesTheOldPodOfATaintedNode() {
        Rig rig = new Rig(Rig.app("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"));

        rig.run(10).taint("n2", CLOSED).run(10).setImage(KIND, "app:2").settle();

        assertThat(rig.images()).hasSize(3).containsOnly("app:2");
        assertThat(rig.get(KIND).status().get("numberMisscheduled")).isEqualTo(0L);
    }

    @Test
    void liftingATaintClearsTheCountOfMisscheduledPods() {
        Rig rig = new Rig(Rig.app("DaemonSet", "")).run(10).taint("n2", CLOSED);

        assertThat(rig.run(10).get(KIND).status().get("numberMisscheduled"))
                .as("the taint alone syncs nothing")
                .isEqualTo(0L);
        assertThat(rig.set(KIND, "minReadySeconds", 1)
                        .run(10)
                        .get(KIND)
                        .status()
                        .get("numberMisscheduled"))
                .isEqualTo(1L);
        assertThat(rig.taint("n2", List.of()).run(10).get(KIND).status().get("numberMisscheduled"))
                .isEqualTo(0L);
    }

    @Test
    void eachRolloutChoosesItsFirstNodeAnew() {
        Rig rig = new Rig(Rig.app("DaemonSet", "")).settle();
        Set<String> first = new HashSet<>();

        for (int version = 2; version < 30; version++) {
            rig.setImage(KIND, "app:" + version).run(1).all(Kind.POD).stream()
                    .filter(pod -> !pod.isReady() || pod.isTerminating())
                    .forEach(pod -> first.add(pod.nodeName()));
            rig.settle();
        }

        assertThat(first).containsExactlyInAnyOrder("n1", "n2", "n3", "n4");
    }
}
