package io.towtank.plugins.descheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Rng;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Checks that the cached pods and requests of each node equal those computed from all pods. */
class ClusterCacheTest {
    static final class Recount implements DescheduleStrategy<Recount.Args> {
        record Args() {}

        private int passes;

        @Override
        public Class<Args> argsType() {
            return Args.class;
        }

        @Override
        public void deschedule(Args args, Pass pass) {
            passes++;
            for (Node node : pass.nodes()) {
                List<Pod> expected = pass.list(Kind.POD).stream()
                        .filter(pod -> pod.nodeName().equals(node.name()) && !pod.isFinished())
                        .toList();
                assertThat(pass.podsOn(node, pod -> true)).containsExactlyInAnyOrderElementsOf(expected);
                assertThat(pass.requested(node).memory()).isEqualTo((long) expected.size() << 20);
            }
        }
    }

    @Property(tries = 10, seed = "1")
    void eachPassSeesThePodsAsTheyAre(@ForAll long seed) {
        Recount recount = new Recount();
        Simulation sim = Fixtures.alone(Fixtures.strategy("deschedule", "Recount", "") + Fixtures.cluster(0))
                .with(recount, DeschedulerSettings.every(Duration.ofSeconds(10)))
                .build();
        Rng random = Rng.of(seed, "pods");

        for (int step = 0; step < 40; step++) {
            List<Pod> pods = sim.server().list(Kind.POD);
            int action = pods.isEmpty() ? 0 : random.nextInt(4);
            if (action < 2) {
                sim.apply(Fixtures.pod("p" + step, random.pick(List.of("a", "b")), "1Mi"));
            } else if (action == 2) {
                sim.server()
                        .patch(
                                random.pick(pods),
                                pod -> pod.withStatus(pod.status().withPhase(Phase.FAILED)));
            } else {
                sim.server().delete(random.pick(pods).key(), Deletion.DEFAULT.withGraceSeconds(0));
            }
            sim.runFor(Duration.ofSeconds(5));
        }

        assertThat(recount.passes).isGreaterThan(10);
    }
}
