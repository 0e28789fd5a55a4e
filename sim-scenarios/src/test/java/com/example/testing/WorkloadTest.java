package com.example.testing;

import static io.towtank.scenarios.assertj.SimulationAssert.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Taint;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkloadTest {
    private final Simulation sim = Simulation.builder()
            .with(NodeGroup.named("pool").size(4).zones("a", "b").build())
            .build();

    private void settle(Workload... workloads) {
        sim.apply(workloads);
        assertThat(sim.runUntilSettled()).isTrue();
    }

    @AfterEach
    void nothingWasUnknownToTheSimulator() {
        assertThat(sim).hasNoWarnings();
    }

    @Test
    void eachKindMakesItsPods() {
        settle(
                Workload.deployment("web", 3),
                Workload.statefulSet("db", 2),
                Workload.daemonSet("agent"),
                Workload.job("once", 5, "5s"),
                Workload.pod("bare"));

        assertThat(sim).deployment("web").pods().ready().hasSize(3);
        assertThat(sim).statefulSet("db").pods().ready().named("db-1").hasSize(1);
        assertThat(sim).daemonSet("agent").pods().ready().hasSize(4);
        assertThat(sim).pods("app=once").hasSize(5).succeeded().hasSize(5);
        assertThat(sim.pod("bare").getMetadata().getOwnerReferences()).isEmpty();
    }

    @Test
    void eachSettingReachesThePodAndLeavesTheOriginalAlone() {
        Workload plain = Workload.pod("p");
        settle(
                plain,
                plain.namespace("shop")
                        .image("p:2")
                        .requests("500m", "1Gi")
                        .limits("1", "2Gi")
                        .label("tier", "front")
                        .annotation("team", "blue")
                        .priorityClass("system-cluster-critical"));

        Pod pod = sim.pod("shop/p");
        Container main = pod.getSpec().getContainers().get(0);
        assertThat(main.getImage()).isEqualTo("p:2");
        assertThat(main.getResources().getRequests())
                .isEqualTo(Map.of("cpu", new Quantity("500m"), "memory", new Quantity("1Gi")));
        assertThat(main.getResources().getLimits())
                .isEqualTo(Map.of("cpu", new Quantity("1"), "memory", new Quantity("2Gi")));
        assertThat(pod.getMetadata().getLabels()).isEqualTo(Map.of("app", "p", "tier", "front"));
        assertThat(pod.getMetadata().getAnnotations()).containsEntry("team", "blue");
        assertThat(pod.getSpec().getPriority()).isEqualTo(2_000_000_000);
        assertThat(sim.pod("p").getSpec().getContainers().get(0).getImage()).isEqualTo("p:1");
    }

    @Test
    void aTaintedNodeTakesOnlyThePodThatToleratesIt() {
        sim.addNodes(NodeGroup.named("gpu")
                .label("gpu", "yes")
                .taint("gpu", "", Taint.Effect.NO_SCHEDULE)
                .build());

        settle(
                Workload.pod("picky").nodeSelector("gpu", "yes"),
                Workload.pod("welcome").nodeSelector("gpu", "yes").tolerate("gpu"));

        assertThat(sim).pods().pending().hasSize(1).named("picky").hasSize(1);
        assertThat(sim).pods().onNode("gpu-1").hasSize(1).named("welcome").hasSize(1);
    }

    @Test
    void theRulesOfPlacementAreHard() {
        sim.cordonNodes("topology.kubernetes.io/zone=b");

        settle(
                Workload.deployment("zones", 4).spreadOverZones(),
                Workload.deployment("hosts", 4).spreadOver("kubernetes.io/hostname"),
                Workload.deployment("apart", 4).onePerNode());

        assertThat(sim).pods("app=zones").ready().hasSize(1);
        assertThat(sim).pods("app=hosts").ready().hasSize(2);
        assertThat(sim).pods("app=apart").ready().hasSize(2);
    }

    @Test
    void aBudgetCoversItsPodsAndReplacesAnEarlierOne() {
        settle(
                Workload.deployment("web", 5).namespace("shop").budgetMinAvailable(2),
                Workload.statefulSet("db", 5).budgetMinAvailable(5).budgetMaxUnavailable(1));

        assertThat(sim.server().list(Kind.POD_DISRUPTION_BUDGET))
                .map(budget -> budget.namespace() + " " + budget.status().number("disruptionsAllowed", 0))
                .containsExactly("shop 3", "default 1");
    }

    @Test
    void anAutoscalerFollowsTheLoadWithinItsBounds() {
        sim.apply(Workload.deployment("web", 2).requests("1", "1Gi").autoscale(2, 8, 50));

        expectReplicas("2500m", 5);
        expectReplicas("7", 8);
        expectReplicas("100m", 2);
    }

    private void expectReplicas(String load, int replicas) {
        sim.addBehaviour(Behaviour.of("app=web").totalCpu(load));
        sim.runFor(Duration.ofMinutes(15));
        assertThat(sim).deployment("web").hasReplicas(replicas);
    }

    @Test
    void anActorCreatesAPod() {
        Simulation own = Simulation.builder()
                .with(NodeGroup.named("pool").build())
                .withActor(
                        "latecomer",
                        context -> context.after(
                                Duration.ofMinutes(1),
                                () -> context.api().create(Workload.pod("late").toPod())))
                .build();

        assertThat(own)
                .eventually(Duration.ofMinutes(2), it -> it.pods("app=late").areReady());
        assertThat(own.elapsed()).isGreaterThan(Duration.ofMinutes(1));
    }

    @Test
    void whatAKindCannotDoIsRefused() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Workload.daemonSet("agent").autoscale(1, 2, 50))
                .withMessage("DaemonSet agent has no replicas to scale");
        assertThatIllegalStateException()
                .isThrownBy(() -> Workload.deployment("web", 1).toPod())
                .withMessageStartingWith("Deployment web is more than a pod");
        assertThatIllegalStateException()
                .isThrownBy(() -> sim.addStaticPod("pool-1", Workload.pod("p").budgetMinAvailable(1)));
    }
}
