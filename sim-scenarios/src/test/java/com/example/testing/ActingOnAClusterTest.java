package com.example.testing;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.Workload;
import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Setup;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.scheduler.Placements;
import io.towtank.plugins.descheduler.DeschedulerFindings;
import io.towtank.scenarios.server.KubernetesApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a user does to a {@link Simulation} from plain Java. */
class ActingOnAClusterTest {
    private final Workload web = Workload.deployment("web", 6).namespace("shop").requests("1", "1Gi");

    private static Simulation settled(Workload... workloads) {
        Simulation sim = Simulation.builder()
                .with(NodeGroup.named("pool").size(3).zones("a", "b", "c").build())
                .add(workloads)
                .build();
        sim.runUntilSettled();
        return sim;
    }

    private static ConfigMap map(String name) {
        return new ConfigMapBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .build();
    }

    private static String yaml(String name) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}";
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatThrownBy(call).isInstanceOf(BadInputException.class).hasMessageContaining(message);
    }

    @Test
    void theBuilderAddsAllThatTheSimulationApplies(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("c.yaml"), yaml("c"));
        Simulation built = Simulation.builder()
                .add(map("a"))
                .add(List.of(map("b")))
                .add(file)
                .add(yaml("d"))
                .build();
        Simulation applied = Simulation.builder().build();
        applied.apply(map("a"));
        applied.apply(List.of(map("b")));
        applied.apply(file);
        applied.apply(yaml("d"));

        for (Simulation sim : List.of(built, applied)) {
            assertThat(sim.list(ConfigMap.class))
                    .map(each -> each.getMetadata().getName())
                    .containsExactly("a", "b", "c", "d");
        }
    }

    @Test
    void aListedComponentRunsEvenWithoutSettings() {
        Simulation sim = Simulation.builder()
                .components("scheduler", "autoscaler", "descheduler")
                .build();
        Simulation usual = Simulation.builder().build();

        assertThat(sim.components())
                .filteredOn(sim::isRunning)
                .containsExactly("autoscaler", "descheduler", "scheduler");
        assertThat(sim.warnings()).anyMatch(warning -> warning.contains("DeschedulerPolicy"));
        assertThat(usual.isRunning("autoscaler")).isFalse();
    }

    @Test
    void aTargetIsScaledAndDeletedByName() {
        Simulation sim = settled(web);

        sim.scale("deploy/shop/web", 2);
        sim.runUntilSettled();
        assertThat(sim).pods().hasSize(2);

        sim.delete("deployment/shop/web");
        sim.delete("node/pool-3");
        sim.runUntilSettled();
        assertThat(sim).pods().isEmpty();
        assertThat(sim).nodes().hasSize(2).named("pool-3").isEmpty();
    }

    @Test
    void whatNamesNothingIsRefused() {
        Simulation sim = settled(web);

        assertRefused(
                () -> sim.scale("deployment/web", 1),
                "there is no deployment default/web; did you mean \"deployment/shop/web\"?");
        assertRefused(() -> sim.scale("node/pool-1", 1), "a Node cannot be scaled");
        assertRefused(() -> sim.delete("web"), "is not KIND/NAME");
        assertRefused(() -> sim.delete("deploymnet/web"), "did you mean \"deployment\"?");
        assertRefused(() -> sim.delete(map("none")), "there is no configmap default/none");
        assertRefused(() -> sim.failNodes("pool-4"), "no node has the name, or matches the selector, \"pool-4\"");
    }

    @Test
    void nodesAreNamedOrSelected() {
        Simulation sim = settled();

        sim.failNodes("pool-1");
        sim.cordonNodes("topology.kubernetes.io/zone!=a");
        sim.uncordonNodes("pool-3");
        sim.runFor(Duration.ofMinutes(1));

        assertThat(sim.list(Node.class, "topology.kubernetes.io/zone=c")).hasSize(1);
        assertThat(sim).nodes().notReady().hasSize(1).named("pool-1").hasSize(1);
        assertThat(sim).nodes().cordoned().hasSize(1).named("pool-2").hasSize(1);
    }

    @Test
    void aDrainKeepsToTheBudget() {
        Simulation sim = settled(web.budgetMaxUnavailable(1), Workload.daemonSet("agent"));
        assertThat(sim).pods("app=web").onNode("pool-1").hasSize(2);

        sim.drainNodes("pool-1");

        assertThat(sim)
                .always(Duration.ofMinutes(1), it -> it.pods("app=web").ready().hasSizeBetween(5, 6));
        assertThat(sim).pods().onNode("pool-1").hasSize(1);
        assertThat(sim).hasNoWarnings().pods("app=web").ready().hasSize(6);
    }

    @Test
    void aDrainThatIsHeldUpSaysSoUntilItIsDone() {
        Simulation sim = settled(web.budgetMinAvailable(6));

        sim.drainNodes("pool-1");
        sim.runUntilSettled();
        assertThat(sim.warnings())
                .singleElement()
                .asString()
                .startsWith("drain: has not finished with node pool-1: pod shop/web-")
                .contains("disruption budget");

        sim.delete("pdb/shop/web");
        sim.runFor(Duration.ofMinutes(1));
        assertThat(sim).hasNoWarnings().pods().onNode("pool-1").isEmpty();
    }

    @Test
    void aServedSimulationGuardsTheServicesThatAreInterfaces() {
        Simulation sim = settled();
        DeschedulerFindings findings = sim.service(DeschedulerFindings.class);
        Placements placements = sim.service(Placements.class);

        KubernetesApi api = KubernetesApi.serve(sim);
        try (api) {
            assertThat(sim.service(DeschedulerFindings.class)).isNotSameAs(findings);
            assertThat(sim.service(DeschedulerFindings.class).loops()).isEmpty();
            assertThat(sim.service(Placements.class)).isSameAs(placements);
        }
    }

    public sealed interface Sealed {
        record Only() implements Sealed {}
    }

    @Test
    void aServedSimulationGivesASealedServiceAsItIs() {
        Sealed own = new Sealed.Only();
        Component provider = new Component() {
            @Override
            public String name() {
                return "provider";
            }

            @Override
            public Actor install(Setup setup) {
                setup.provide(Sealed.class, own);
                return context -> {};
            }
        };
        Simulation sim = Simulation.builder().with(provider).build();

        KubernetesApi api = KubernetesApi.serve(sim);
        try (api) {
            assertThat(sim.service(Sealed.class)).isSameAs(own);
        }
    }

    @Test
    void aStaticPodGoesToEachSelectedNode() {
        Simulation sim = settled();

        sim.addStaticPod(
                "topology.kubernetes.io/zone!=a",
                new PodBuilder()
                        .withNewMetadata()
                        .withName("proxy")
                        .endMetadata()
                        .withNewSpec()
                        .addNewContainer()
                        .withName("main")
                        .withImage("proxy:1")
                        .endContainer()
                        .endSpec()
                        .build());
        sim.runUntilSettled();

        assertThat(sim.pods())
                .map(pod -> pod.getMetadata().getName())
                .containsExactlyInAnyOrder("proxy-pool-2", "proxy-pool-3");
    }

    @Test
    void theStaticPodRaceShowsForSomeSeedsAndNotForOthers() {
        SimulationBuilder full = Simulation.builder()
                .with(NodeGroup.named("node").kubelet("maxPods", 2).build())
                .add(Workload.deployment("busybox", 5));

        assertThat(LongStream.rangeClosed(1, 20).mapToObj(seed -> {
                    Simulation sim = full.seed(seed).build();
                    sim.runFor(Duration.ofSeconds(10));
                    sim.addStaticPod("node-1", Workload.pod("static-web"));
                    sim.runFor(Duration.ofMinutes(2));
                    assertThat(sim).pods().named("static-web-node-1").areReady();
                    return sim.events().stream()
                            .anyMatch(event -> event.reason().equals("OutOfpods"));
                }))
                .contains(true, false);
    }
}
