package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.deployment;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.object;
import static io.towtank.plugins.controllers.cluster.Samples.pods;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A quota admits two of three pods. As upstream, every failed sync doubles the wait, whatever caused the sync. */
class RefusedReplicaSetTest {
    private final Simulation sim = Simulation.builder()
            .timing(Timing.instant().with(Latencies.WATCH, Range.ofMillis(100, 100)))
            .add(nodes("a", 1)
                    + object("v1", "ResourceQuota", "name: q", "spec: {hard: {pods: 2}}")
                    + deployment("web", 3))
            .build();

    private List<Long> refusals() {
        return sim.events().stream()
                .filter(event -> event.reason().equals("FailedCreate"))
                .map(event -> event.time())
                .toList();
    }

    @Test
    void anyChangeToAPodCausesASync() {
        sim.runFor(Duration.ofHours(1));
        int before = refusals().size();
        sim.server().patch(pods(sim).get(0), pod -> pod.withMeta(pod.meta().withAnnotation("note", "new")));
        sim.runFor(Duration.ofSeconds(1));
        assertThat(refusals()).hasSize(before + 1);
    }

    @Test
    void aChangeThatOvertakesItsOwnStatusLeavesTheWaitLong() {
        sim.runFor(Duration.ofHours(1));
        for (Pod pod : pods(sim)) {
            sim.server()
                    .patch(
                            pod,
                            live -> live.withCondition(Condition.of(
                                    Condition.READY, false, sim.world().now())));
            sim.runFor(Duration.ofMillis(50));
        }
        sim.runFor(Duration.ofSeconds(1));
        int soonAfter = refusals().size();
        sim.runFor(Duration.ofMinutes(1));
        assertThat(refusals()).hasSize(soonAfter);
    }
}
