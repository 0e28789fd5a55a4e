package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.autoscaler;
import static io.towtank.plugins.controllers.cluster.Samples.budget;
import static io.towtank.plugins.controllers.cluster.Samples.delete;
import static io.towtank.plugins.controllers.cluster.Samples.deployment;
import static io.towtank.plugins.controllers.cluster.Samples.get;
import static io.towtank.plugins.controllers.cluster.Samples.machines;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.object;
import static io.towtank.plugins.controllers.cluster.Samples.pods;
import static io.towtank.plugins.controllers.cluster.Samples.service;
import static io.towtank.plugins.controllers.cluster.Samples.settle;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Timing;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** What holds of all the stock components together. */
class ResilienceTest {
    private static final int NODES_IN_A_ZONE = 3;
    private static final int MOST_ENTRIES_AT_ONE_INSTANT = 20_000;

    enum Mishap {
        FAIL_NODE,
        RECOVER_NODE,
        DELETE_NODE,
        TAINT_NODE,
        EVICT_ALL,
        DELETE_POD,
        ROLL_OUT,
        RESTART_CONTROLLERS,
        STOP_SCHEDULER
    }

    record Workload(int replicas, int floor) {}

    record Fault(int pauseMillis, Mishap mishap, int victim) {}

    @Provide
    Arbitrary<List<Workload>> workloads() {
        return Combinators.combine(
                        Arbitraries.integers().between(1, 8),
                        Arbitraries.integers().between(0, 8))
                .as((replicas, floor) -> new Workload(replicas, Math.min(replicas, floor)))
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    @Provide
    Arbitrary<List<Fault>> faults() {
        return Combinators.combine(
                        Arbitraries.of(0, 3, 10, 700, 5_000, 48_000, 350_000),
                        Arbitraries.of(Mishap.class),
                        Arbitraries.integers().between(0, 1000))
                .as(Fault::new)
                .list()
                .ofMinSize(3)
                .ofMaxSize(20);
    }

    @Property(tries = 60, seed = "4")
    void everyDeploymentRecoversOnceFaultsEnd(
            @ForAll("workloads") List<Workload> workloads,
            @ForAll("faults") List<Fault> faults,
            @ForAll long seed,
            @ForAll boolean instant) {
        StringBuilder yaml = new StringBuilder(nodes("a", NODES_IN_A_ZONE) + nodes("b", NODES_IN_A_ZONE));
        for (int i = 0; i < workloads.size(); i++) {
            Workload workload = workloads.get(i);
            yaml.append(deployment("app" + i, workload.replicas()))
                    .append(budget("app" + i, "minAvailable: " + workload.floor()))
                    .append(service("app" + i));
        }
        Simulation sim = Simulation.builder()
                .seed(seed)
                .timing(instant ? Timing.instant() : Timing.realistic())
                .add(yaml.toString())
                .build();
        requireTimeToPass(sim);

        for (Fault fault : faults) {
            sim.runFor(Duration.ofMillis(fault.pauseMillis()));
            inflict(sim, fault, workloads);
        }
        sim.startComponent("scheduler");
        for (Node node : sim.server().list(Kind.NODE)) {
            machines(sim).recover(node.name());
            sim.server().patch(node, current -> current.withoutTaint(Taint.of("trouble", Taint.Effect.NO_EXECUTE)));
        }
        settle(sim);

        for (int i = 0; i < workloads.size(); i++) {
            int replicas = workloads.get(i).replicas();
            assertThat(podsOf(sim, "app" + i)).hasSize(replicas).allMatch(pod -> pod.isReady() && pod.isActive());
            assertThat(get(sim, Kind.DEPLOYMENT, "app" + i).status().integer("readyReplicas", 0))
                    .isEqualTo(replicas);
            assertThat(get(sim, Kind.POD_DISRUPTION_BUDGET, "app" + i).status().integer("currentHealthy", 0))
                    .isEqualTo(replicas);
        }
        assertThat(sim.server().list(Kind.ENDPOINT_SLICE).stream()
                        .flatMap(slice -> slice.body().objects("endpoints").stream()))
                .hasSameSizeAs(pods(sim));
        assertThat(sim.server().list(Kind.NODE))
                .allMatch(node -> node.isReady() && node.taints().isEmpty());
    }

    private static void requireTimeToPass(Simulation sim) {
        long[] instantAndCount = new long[2];
        sim.journal().subscribe(entry -> {
            instantAndCount[1] = entry.time() == instantAndCount[0] ? instantAndCount[1] + 1 : 0;
            instantAndCount[0] = entry.time();
            if (instantAndCount[1] > MOST_ENTRIES_AT_ONE_INSTANT) {
                throw new AssertionError("the run stays at " + sim.elapsed());
            }
        });
    }

    private static List<Pod> podsOf(Simulation sim, String app) {
        return pods(sim).stream()
                .filter(pod -> app.equals(pod.labels().get("app")))
                .toList();
    }

    private static long healthy(Simulation sim, String app) {
        return podsOf(sim, app).stream()
                .filter(pod -> pod.isReady() && !pod.isTerminating())
                .count();
    }

    private static void inflict(Simulation sim, Fault fault, List<Workload> workloads) {
        List<Node> nodes = sim.server().list(Kind.NODE);
        Node node = nodes.get(fault.victim() % nodes.size());
        int index = fault.victim() % workloads.size();
        String app = "app" + index;
        switch (fault.mishap()) {
            case FAIL_NODE -> machines(sim).fail(node.name());
            case RECOVER_NODE -> machines(sim).recover(node.name());
            case DELETE_NODE -> {
                if (nodes.size() > 2) {
                    delete(sim, Kind.NODE, node.name());
                }
            }
            case TAINT_NODE ->
                sim.server().patch(node, current -> current.withTaint(Taint.of("trouble", Taint.Effect.NO_EXECUTE)));
            case EVICT_ALL -> evictAll(sim, app, workloads.get(index).floor());
            case DELETE_POD ->
                podsOf(sim, app).stream().findFirst().ifPresent(pod -> delete(sim, Kind.POD, pod.name()));
            case ROLL_OUT ->
                sim.apply(deployment(app, workloads.get(index).replicas())
                        .replace("image: i", "image: v" + fault.victim()));
            case RESTART_CONTROLLERS -> {
                sim.stopComponent("controllers");
                sim.startComponent("controllers");
            }
            case STOP_SCHEDULER -> sim.stopComponent("scheduler");
        }
    }

    /**
     * Asks for every pod twice over, in quick succession, so that requests cross the controller's writes. A budget knows
     * of other losses only when its controller has seen them, so the requests stop if there is one.
     */
    private static void evictAll(Simulation sim, String app, int floor) {
        sim.runFor(Duration.ofSeconds(1));
        long known = get(sim, Kind.POD_DISRUPTION_BUDGET, app).status().number("currentHealthy", 0);
        for (int round = 0; round < 2; round++) {
            for (Pod pod : podsOf(sim, app)) {
                long before = healthy(sim, app);
                if (before < known) {
                    return;
                }
                try {
                    sim.server().evict(pod.key(), Deletion.DEFAULT);
                } catch (ApiException refusal) {
                    assertThat(refusal.code()).isIn(404, 429);
                }
                known = healthy(sim, app);
                assertThat(known).isGreaterThanOrEqualTo(Math.min(before, floor));
                sim.runFor(Duration.ofMillis(2));
            }
        }
    }

    @Test
    void anIdleWeekCostsWhatAnIdleHourDoes() {
        String daemons =
                deployment("logs", 1).replace("Deployment", "DaemonSet").replace("replicas: 1, ", "");
        String stateful = deployment("db", 2).replace("Deployment", "StatefulSet");
        Simulation sim = Simulation.builder()
                .add(nodes("a", 5)
                        + nodes("b", 5)
                        + daemons
                        + stateful
                        + deployment("web", 2)
                        + budget("web", "maxUnavailable: 1")
                        + service("web")
                        + autoscaler("web", "minReplicas: 2, maxReplicas: 20")
                        + object("v1", "ResourceQuota", "name: q", "spec: {hard: {pods: 100}}"))
                .with(Behaviour.of("app=web").cpu("0").totalCpu("480m"))
                .build();

        sim.runFor(Duration.ofHours(1));
        long inAnHour = sim.service(EventLoop.class).handled();
        sim.runFor(Duration.ofDays(7).minusHours(1));

        assertThat(podsOf(sim, "web")).hasSize(6);
        assertThat(sim.service(EventLoop.class).handled()).isEqualTo(inAnHour);
    }
}
