package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeploymentTest {
    private static final Kind<Unstructured> KIND = Kind.DEPLOYMENT;

    @Test
    void pausedItScalesButDoesNotRollOut() {
        Rig rig = new Rig(Rig.app("Deployment", "replicas: 2")).settle();

        rig.set(KIND, "paused", true)
                .setImage(KIND, "app:2")
                .set(KIND, "replicas", 3)
                .run(3600);

        assertThat(rig.images()).containsExactly("app:1", "app:1", "app:1");
        assertThat(rig.reason(KIND, "Progressing")).isEqualTo("DeploymentPaused");
        assertThat(rig.set(KIND, "paused", false).settle().images()).containsExactly("app:2", "app:2", "app:2");
        assertThat(rig.reason(KIND, "Progressing")).isEqualTo("NewReplicaSetAvailable");
    }

    @Test
    void emptySetsBeyondTheHistoryLimitGoLowestRevisionFirst() {
        Rig rig = new Rig(Rig.app("Deployment", "revisionHistoryLimit: 2")).settle();

        for (String image : List.of("app:2", "app:3", "app:1", "app:4")) {
            rig.setImage(KIND, image).settle();
        }

        assertThat(rig.all(Kind.REPLICA_SET))
                .extracting(set -> set.meta().annotations().get("deployment.kubernetes.io/revision"))
                .containsExactly("4", "3", "5");
    }

    @Test
    void aFinishedRolloutSettlesAtOnceAndHasNoDeadlineAfterwards() {
        Rig rig = new Rig(Rig.app("Deployment", "replicas: 1")).settle();
        assertThat(rig.sim.elapsed()).isLessThan(Duration.ofSeconds(10));

        rig.all(Kind.NODE).forEach(node -> rig.sim.server().patch(node, live -> live.withUnschedulable(true)));
        rig.set(KIND, "replicas", 5).run(3600);

        assertThat(rig.reason(KIND, "Available")).isEqualTo("MinimumReplicasUnavailable");
        assertThat(rig.reason(KIND, "Progressing")).isEqualTo("NewReplicaSetAvailable");
        assertThat(rig.get(KIND).status().integer("unavailableReplicas", 0)).isEqualTo(4);
    }

    @Test
    void theDeadlineCountsFromTheLastProgress() {
        Rig rig = new Rig(Rig.app("Deployment", "progressDeadlineSeconds: 60", "towtank/ready-after: never"));

        rig.run(50).set(KIND, "replicas", 2).run(59);
        assertThat(rig.reason(KIND, "Progressing")).isEqualTo("ReplicaSetUpdated");
        assertThat(rig.run(3).reason(KIND, "Progressing")).isEqualTo("ProgressDeadlineExceeded");
    }

    @Test
    void aRolloutKeepsWithinItsSurgeAndAboveItsFloorWhenViewsAreLate() {
        String nodes = "---\n"
                + "{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {capacity: {cpu: 8, memory: 8Gi,"
                + " pods: 99}}}\n";
        String manifest = Rig.app("Deployment", "replicas: 10");
        for (long seed = 1; seed <= 20; seed++) {
            Timing late = Timing.realistic().with(Latencies.WATCH, Range.ofMillis(1, 400));
            Simulation sim = Simulation.builder()
                    .seed(seed)
                    .timing(late)
                    .add(nodes + manifest)
                    .build();
            sim.runUntilSettled();
            sim.apply(manifest.replace("app:1", "app:2"));

            boolean broken = sim.runUntil(
                    () -> {
                        List<Pod> pods = sim.server().list(Kind.POD);
                        int asked = sim.server().list(Kind.REPLICA_SET).stream()
                                .mapToInt(set -> set.spec().integer("replicas", 0))
                                .sum();
                        return asked > 13
                                || pods.stream()
                                                .filter(pod -> pod.isActive() && pod.isReady())
                                                .count()
                                        < 8;
                    },
                    Duration.ofMinutes(5));

            assertThat(broken).as("seed %d", seed).isFalse();
            assertThat(sim.events())
                    .filteredOn(event -> event.reason().equals("SuccessfulCreate"))
                    .hasSize(20);
        }
    }

    @Test
    void turnedToRecreateInMidRolloutItIsNotWokenWhenTheOldPodsHaveGone() {
        Rig rig = new Rig(Rig.app(
                "Deployment",
                "replicas: 3, minReadySeconds: 1000, progressDeadlineSeconds: 2000,"
                        + " strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}",
                "towtank/stop-after: 4s"));
        rig.settle().setImage(Kind.DEPLOYMENT, "app:2").run(20);

        rig.set(Kind.DEPLOYMENT, "strategy", Fields.of("type", "Recreate"));

        assertThat(rig.run(100).images()).containsExactly("app:2");
        assertThat(rig.settle().images()).hasSize(3).containsOnly("app:2");
    }
}
