package io.towtank.scenarios.server;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.scenarios.junit.SimulationTest;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class ClockTest {
    private static ConfigMap map(String name) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .build();
    }

    @SimulationTest
    void theClockWaitsForAClientThatIsStillThinking(Simulation sim, KubernetesClient client) {
        sim.assume("outside-client");
        Instant start = sim.now();
        client.configMaps().withName("question").watch(new Watcher<>() {
            @Override
            public void eventReceived(Action action, ConfigMap question) {
                for (long end = System.nanoTime() + Duration.ofMillis(600).toNanos(); System.nanoTime() < end; ) {
                    Thread.onSpinWait();
                }
                client.resource(map("answer")).create();
            }

            @Override
            public void onClose(WatcherException cause) {}
        });
        sim.world().after(Duration.ofHours(1), () -> sim.apply(map("question")));

        sim.runFor(Duration.ofDays(7));

        String answered =
                client.configMaps().withName("answer").get().getMetadata().getCreationTimestamp();
        assertThat(Duration.between(start, Instant.parse(answered)))
                .isBetween(Duration.ofHours(1), Duration.ofHours(1).plusSeconds(30));
        assertThat(sim.elapsed()).isEqualTo(Duration.ofDays(7));
    }

    @SimulationTest
    void aConditionMayAskThroughTheClient(Simulation sim, KubernetesClient client) {
        sim.addNodes(NodeGroup.named("pool").size(1).allocatable("4", "8Gi").build());
        sim.apply(Workload.pod("p"));
        assertThat(client.pods().withName("p").isReady()).isFalse();
        assertThat(sim.elapsed()).isZero();

        assertThat(sim)
                .eventually(
                        Duration.ofMinutes(1),
                        it -> assertThat(client.pods().withName("p").isReady()).isTrue());

        assertThat(sim.elapsed()).isBetween(Duration.ofMillis(1), Duration.ofSeconds(10));
    }

    @SimulationTest
    void atASpeedTheClockRunsByItself(Simulation sim, KubernetesApi api, KubernetesClient client) {
        sim.addNodes(NodeGroup.named("pool").size(1).allocatable("4", "8Gi").build());
        sim.apply(Workload.pod("p").annotation("towtank/ready-after", "1h"));

        api.setSpeed(10_000);
        client.pods().withName("p").waitUntilReady(2, TimeUnit.MINUTES);
        api.setSpeed(0);

        Duration stoppedAt = sim.elapsed();
        assertThat(stoppedAt).isGreaterThan(Duration.ofHours(1));
        assertThat(client.pods().list().getItems()).hasSize(1);
        assertThat(sim.elapsed()).isEqualTo(stoppedAt);
    }

    @SimulationTest
    void aLongerPauseWaitsForAClientThatSleeps(Simulation sim, KubernetesApi api, KubernetesClient client) {
        sim.assume("outside-client");
        api.setPause(Duration.ofMillis(600));
        Instant start = sim.now();
        client.resource(map("early")).create();
        CompletableFuture<ConfigMap> late = CompletableFuture.supplyAsync(
                () -> client.resource(map("late")).create(),
                CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, work -> new Thread(work).start()));

        sim.runFor(Duration.ofSeconds(5));

        assertThat(Instant.parse(late.join().getMetadata().getCreationTimestamp()))
                .isEqualTo(start);
    }
}
