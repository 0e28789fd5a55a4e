package com.example.operators;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.towtank.core.Simulation;
import io.towtank.scenarios.junit.SimulationTest;
import io.towtank.scenarios.operator.Fault;
import io.towtank.scenarios.operator.OperatorProcess;
import io.towtank.scenarios.operator.SimulatedOperator;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class Fabric8OperatorTest {
    private final List<String> seen = new ArrayList<>();

    private static ConfigMap map(String name) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels("app", "test")
                .endMetadata()
                .build();
    }

    private static List<String> names(Simulation sim) {
        return sim.list(ConfigMap.class, "app=test").stream()
                .map(map -> map.getMetadata().getName())
                .toList();
    }

    private void inform(OperatorProcess process, Duration resync) {
        process.client()
                .configMaps()
                .withLabel("app", "test")
                .inform(
                        new ResourceEventHandler<ConfigMap>() {
                            @Override
                            public void onAdd(ConfigMap map) {
                                seen.add("add " + map.getMetadata().getName());
                            }

                            @Override
                            public void onUpdate(ConfigMap before, ConfigMap after) {
                                seen.add("update " + after.getMetadata().getName());
                            }

                            @Override
                            public void onDelete(ConfigMap map, boolean unknown) {
                                seen.add("delete " + map.getMetadata().getName());
                            }
                        },
                        resync.toMillis());
    }

    @SimulationTest(seeds = 3)
    void anInformerLagsAndResyncsInVirtualTime(Simulation sim) {
        SimulatedOperator.start(sim, "watcher", process -> inform(process, ofMinutes(10)));
        sim.apply(map("a"));
        sim.runFor(Duration.ofNanos(900_000));
        assertThat(seen).isEmpty();
        sim.runFor(ofMinutes(35));
        assertThat(seen).containsExactly("add a", "update a", "update a", "update a");
    }

    @SimulationTest
    void theExecutorAndTheClockAreVirtual(Simulation sim) {
        Instant start = sim.now();
        List<Instant> ticks = new ArrayList<>();
        List<Future<?>> timers = new ArrayList<>();
        SimulatedOperator.start(sim, "ticker", process -> {
            timers.add(process.executor()
                    .scheduleAtFixedRate(() -> ticks.add(process.clock().instant()), 1, 60, MINUTES));
            timers.add(process.executor().schedule(() -> timers.get(0).cancel(true), 100, MINUTES));
        });
        sim.runFor(ofHours(24));
        assertThat(ticks).containsExactly(start.plus(ofMinutes(1)), start.plus(ofMinutes(61)));
        assertThat(timers).allMatch(Future::isDone);
    }

    @SimulationTest
    void refusalsReachTheCallsThatTheyCanBefall(Simulation sim) {
        SimulatedOperator.start(
                        sim,
                        "writer",
                        process -> process.executor().execute(() -> {
                            var maps = process.client().configMaps();
                            List<Runnable> calls = List.of(
                                    () -> maps.resource(map("a")).create(),
                                    () -> maps.list(),
                                    () -> maps.resource(map("a")).create(),
                                    () -> maps.withName("a")
                                            .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"data\": {\"x\": \"1\"}}"),
                                    () -> maps.resource(maps.withName("a").get())
                                            .update());
                            for (Runnable call : calls) {
                                try {
                                    call.run();
                                    seen.add("ok");
                                } catch (KubernetesClientException refused) {
                                    seen.add("" + refused.getCode());
                                }
                            }
                        }))
                .injectAt(1, Fault.TOO_MANY_REQUESTS)
                .injectAt(2, Fault.SERVER_ERROR)
                .injectAt(1, Fault.CONFLICT);
        sim.runUntilSettled();
        assertThat(seen).containsExactly("429", "500", "ok", "ok", "409");
    }

    @SimulationTest
    void aRestartComesBetweenTwoWrites(Simulation sim) {
        SimulatedOperator operator = SimulatedOperator.start(
                sim,
                "writer",
                process -> process.executor().execute(() -> {
                    int count = process.client()
                            .configMaps()
                            .withLabel("app", "test")
                            .list()
                            .getItems()
                            .size();
                    process.client().resource(map("first-" + count)).create();
                    process.client().resource(map("second-" + count)).create();
                }));
        operator.injectAt(2, Fault.RESTART);
        assertThat(sim.warnings()).singleElement().asString().contains("has not made the call 2");
        sim.runUntilSettled();
        assertThat(sim.warnings()).isEmpty();
        assertThat(names(sim)).containsExactly("first-0", "first-1", "second-1");
        assertThat(operator.restarts()).isEqualTo(1);
    }

    private void loseWatch(Simulation sim, Fault fault) {
        SimulatedOperator.start(sim, "watcher", process -> {
                    inform(process, Duration.ZERO);
                    process.executor().execute(() -> {
                        process.client().resource(map("brief")).create();
                        process.client().resource(map("brief")).delete();
                        process.client().resource(map("kept")).create();
                    });
                })
                .injectAt(1, fault);
        sim.runFor(Duration.ofMillis(500));
        assertThat(seen).isEmpty();
        sim.runFor(ofSeconds(5));
    }

    @SimulationTest
    void aDroppedWatchResumesWhereItWas(Simulation sim) {
        loseWatch(sim, Fault.DROPPED_WATCH);
        assertThat(seen).containsExactly("add brief", "delete brief", "add kept");
    }

    @SimulationTest
    void anExpiredWatchMissesWhatCameBetween(Simulation sim) {
        loseWatch(sim, Fault.EXPIRED_WATCH);
        assertThat(seen).containsExactly("add kept");
    }

    @Test
    void aWaitIsRefusedEvenIfTheOperatorCatchesTheError() {
        assertThatIllegalStateException()
                .isThrownBy(() -> SimulatedOperator.start(Simulation.builder().build(), "waiter", process -> {
                    try {
                        process.client().configMaps().withName("a").waitUntilCondition(Objects::nonNull, 1, MINUTES);
                    } catch (RuntimeException caught) {
                        seen.add("caught");
                    }
                }))
                .withMessageContaining("the operator waiter blocks until an object changes");
        assertThat(seen).containsExactly("caught");
    }

    @Test
    void aCallFromOutsideItsTasksIsRefused() {
        List<KubernetesClient> leaked = new ArrayList<>();
        SimulatedOperator.start(Simulation.builder().build(), "leaky", process -> leaked.add(process.client()));
        assertThatIllegalStateException()
                .isThrownBy(() -> leaked.get(0).configMaps().list())
                .withMessageContaining("outside its own tasks");
    }

    @SimulationTest
    void aFutureOnItsExecutorCanBeJoined(Simulation sim) {
        SimulatedOperator.start(
                sim,
                "joiner",
                process -> CompletableFuture.supplyAsync(() -> map("a"), process.executor())
                        .thenApplyAsync(map -> process.client().resource(map).create(), process.executor())
                        .join());

        assertThat(names(sim)).containsExactly("a");
    }

    @Test
    void aPeriodicTaskThatThrowsIsAWarning() {
        Simulation sim = Simulation.builder().build();
        List<Future<?>> timers = new ArrayList<>();
        SimulatedOperator.start(
                sim,
                "poller",
                process -> timers.add(process.executor()
                        .scheduleAtFixedRate(
                                () -> process.client()
                                        .configMaps()
                                        .withName("a")
                                        .require(),
                                1,
                                1,
                                MINUTES)));
        sim.runFor(ofHours(1));

        assertThat(timers).allMatch(Future::isDone);
        assertThat(sim.warnings()).singleElement().asString().contains("will not run again", "ResourceNotFound");
    }
}
