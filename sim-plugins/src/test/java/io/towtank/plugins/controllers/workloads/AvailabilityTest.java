package io.towtank.plugins.controllers.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Objects;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** When pods became Ready is kept only from the first {@code minReadySeconds} on; this holds that equal to a recount. */
class AvailabilityTest {
    @Property(tries = 10, seed = "1")
    void availableReplicasAreThoseThatARecountFinds(@ForAll long seed, @ForAll boolean stateful) {
        Kind<Unstructured> kind = stateful ? Kind.STATEFUL_SET : Kind.REPLICA_SET;
        Rig rig = new Rig(Rig.app(kind.name(), "replicas: 3")).run(20);
        Rng random = Rng.of(seed, "changes");

        for (int step = 0; step < 20; step++) {
            int minReady = step < 3 ? 0 : random.pick(List.of(0, 5, 60));
            rig.set(kind, "minReadySeconds", minReady)
                    .set(kind, "replicas", 1 + random.nextInt(6))
                    .run(1 + random.nextInt(9));

            long latest = rig.sim.world().now() - Times.seconds(minReady);
            long available = rig.all(Kind.POD).stream()
                    .filter(pod -> pod.isReady() && (stateful || pod.isActive()))
                    .map(pod -> Objects.requireNonNull(pod.status().conditions().get(Condition.READY)))
                    .filter(ready -> ready.since() <= latest)
                    .count();
            assertThat(rig.get(kind).status().number("availableReplicas", 0)).isEqualTo(available);
        }
    }
}
