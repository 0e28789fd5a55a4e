package io.towtank.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.towtank.core.model.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulationTest {
    @Test
    void anActorSeesWhatIsThereAtOnceAndChangesLate() {
        List<String> seen = new ArrayList<>();
        Simulation sim = Simulation.builder()
                .components()
                .add("{apiVersion: v1, kind: ConfigMap, metadata: {name: first}}")
                .withActor(
                        "reader", context -> context.view(Kind.CONFIG_MAP).onChange((old, map) -> seen.add(map.name())))
                .build();
        sim.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: second}, data: {a: b}}");
        assertThat(seen).containsExactly("first");

        assertThat(sim.runUntilSettled()).isTrue();

        assertThat(seen).containsExactly("first", "second");
        assertThat(sim.elapsed()).isBetween(Duration.ofMillis(1), Duration.ofMillis(3));
        assertThat(sim.get(ConfigMap.class, "default", "second").orElseThrow().getData())
                .containsEntry("a", "b");
    }
}
