package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsageTest {
    private static final long GIB = 1L << 30;

    @Test
    void aContainerIsKilledWhenItPassesItsLimitAndItsCurveStartsAgain() {
        Rig rig = new Rig(pod("p", "towtank/memory: '0s=0,2h=2Gi'", "resources: {limits: {memory: 1Gi}}", ""), NODE);

        assertThat(rig.until(3599).restarts("p")).isZero();
        assertThat(rig.until(3601).get("p").status().containers().get(0).lastState())
                .isInstanceOfSatisfying(
                        Terminated.class, end -> assertThat(end.reason()).isEqualTo("OOMKilled"));
        assertThat(rig.until(7201).restarts("p")).isEqualTo(2);
        assertThat(rig.events("Evicted")).isEmpty();
    }

    @Test
    void aSlowLeakIsEvictedWithinATickOfTheThresholdAtTheCostOfAFewEvents() {
        Rig rig = new Rig(pod("leak", "towtank/memory: '0s=0,8d=8Gi'", "", "") + pod("other"), NODE);
        long crossing = 4 * 86_400;

        rig.until(crossing + 11);

        assertThat(rig.events("Evicted")).singleElement().satisfies(event -> {
            assertThat(event.about().name()).isEqualTo("leak");
            assertThat(rig.second(event.time())).isBetween(crossing, crossing + 10);
        });
        assertThat(rig.sim.service(EventLoop.class).handled()).isLessThan(60);
        assertThat(rig.until(crossing + 299).node("n-1").conditions().isTrue("MemoryPressure"))
                .isTrue();
        assertThat(rig.until(crossing + 321).node("n-1").conditions().isTrue("MemoryPressure"))
                .isFalse();
        assertThat(rig.sim.isSettled()).isTrue();
    }

    @Test
    void podsThatUseJustTheAllocatableAreLeftAlone() {
        Rig rig = new Rig(pod("p", "towtank/memory: 4Gi", "", ""), NODE).until(600);

        assertThat(rig.get("p").isReady()).isTrue();
    }

    @Test
    void reservedMemoryIsDefendedUnlessAllocatableIsNotEnforced() {
        NodeGroup node = NodeGroup.named("n")
                .capacity(Map.of("cpu", "2", "memory", "4Gi"))
                .build();
        String hog = pod("p", "towtank/memory: 3Gi", "", "");
        String reserved = "kubeReserved: {memory: 1Gi}";

        assertThat(new Rig(hog + config(reserved), node).until(20).events("Evicted"))
                .hasSize(1);
        assertThat(new Rig(hog + config(reserved + ", enforceNodeAllocatable: []"), node)
                        .until(20)
                        .events("Evicted"))
                .isEmpty();
    }

    @Test
    void evictionGoesOnUntilTheMinimumIsReclaimed() {
        String pods = pod("a", "towtank/memory: 1500Mi", "", "")
                + pod("b", "towtank/memory: 1400Mi", "", "")
                + pod("c", "towtank/memory: 1250Mi", "", "");

        assertThat(new Rig(pods, NODE).until(60).events("Evicted")).hasSize(1);
        assertThat(new Rig(pods + config("evictionMinimumReclaim: {memory.available: 2Gi}"), NODE)
                        .until(60)
                        .events("Evicted"))
                .hasSize(2);
    }

    @Test
    void aCriticalPodIsNeverEvictedAndTheClusterStillSettles() {
        Rig rig = new Rig(pod("p", "towtank/memory: 4150Mi", "", "priorityClassName: system-node-critical"), NODE);

        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.get("p").isReady()).isTrue();
        assertThat(rig.node("n-1").conditions().isTrue("MemoryPressure")).isTrue();
    }

    @Test
    void aNodeHangsAtItsLevelAndComesBackWithFreshContainers() {
        String leak = "towtank/memory: '0s=0,1000s=2Gi'";
        Rig rig = new Rig(
                pod("a", leak, "", "") + pod("once", leak, "", "restartPolicy: Never"),
                NodeGroup.named("n").allocatable("2", "4Gi").hangAt("75%").build());
        Heartbeats heartbeats = rig.sim.service(Heartbeats.class);

        assertThat(rig.until(749).sim.isSettled()).isFalse();
        assertThat(heartbeats.isSilent("n-1")).isFalse();
        rig.until(751);
        assertThat(heartbeats.isSilent("n-1")).isTrue();
        assertThat(rig.metrics().usageOf(rig.get("a"))).isNull();

        rig.until(2000).machines().recover("n-1");

        assertThat(rig.until(2500).usage("a").memory()).isEqualTo(GIB);
        assertThat(rig.restarts("a")).isEqualTo(1);
        assertThat(rig.get("once").phase()).isEqualTo(Phase.FAILED);
    }

    @Test
    void readyPodsShareATotalLoad() {
        Rig rig = new Rig(
                pod("a") + pod("b") + pod("late", "towtank/ready-after: 50s", "", ""),
                NODE,
                Behaviour.of("app=web").cpu("10m").totalCpu("0s=600m,100s=600m,200s=1200m"));

        assertThat(rig.until(10).usage("a").cpu()).isEqualTo(210);
        assertThat(rig.usage("late").cpu()).isEqualTo(10);
        assertThat(rig.until(150).usage("late").cpu()).isEqualTo(310);
        rig.delete("b");
        assertThat(rig.until(300).usage("a").cpu()).isEqualTo(610);
    }

    @Test
    void theLossOfOnePodCanKillTheOtherUnderASharedMemoryLoad() {
        String limit = "resources: {limits: {memory: 1Gi}}";
        Rig rig = new Rig(pod("a", "", limit, "") + pod("b", "", limit, ""), NODE).until(5);
        rig.machines().add(Behaviour.of("app=web").totalMemory("1500Mi"));

        assertThat(rig.until(60).restarts("a")).isZero();
        rig.delete("b");
        assertThat(rig.until(61).restarts("a")).isPositive();
    }

    @Test
    void aPodsUsageIsSplitByRequestsAndCpuStopsAtTheLimit() {
        Rig rig = new Rig(
                        pod(
                                "p",
                                "towtank/memory: 2Gi, towtank/cpu.main: '3'",
                                "resources: {requests: {memory: 300Mi}, limits: {cpu: 500m}}",
                                "initContainers: [{name: side, image: a, restartPolicy: Always, "
                                        + requests("memory: 100Mi, cpu: 50m") + "}]"),
                        NODE)
                .until(1);

        assertThat(rig.metrics().usageOf(rig.get("p"), "side")).isEqualTo(Usage.of(50, GIB / 2));
        assertThat(rig.metrics().usageOf(rig.node("n-1"))).isEqualTo(Usage.of(550, 2 * GIB));
    }

    @Test
    void aReaderLearnsHowLongItMaySleepAndIsWokenByAChange() {
        Rig rig = new Rig(pod("p", "towtank/cpu: '0s=1,100s=1,200s=2'", "", ""), NODE).until(1);
        List<Long> woken = new ArrayList<>();
        rig.metrics()
                .onChange(rig.sim.world(), () -> woken.add(rig.sim.elapsed().toSeconds()));

        assertThat(rig.second(rig.metrics().steadyUntil(rig.get("p")))).isEqualTo(100);
        assertThat(rig.second(rig.until(150).metrics().steadyUntil(rig.node("n-1"))))
                .isEqualTo(150);
        assertThat(rig.until(200).metrics().steadyUntil(rig.get("p"))).isEqualTo(Times.FOREVER);
        rig.until(300).sim.apply(pod("q"));
        rig.until(400);
        assertThat(woken).containsExactly(300L);
    }

    @Test
    void withoutKubeletsARunningPodStillHasUsage() {
        Simulation sim = Simulation.builder()
                .components()
                .with(NODE)
                .add(pod("p", "towtank/memory: 1Gi", "", "").replace("}}\n", "}, status: {phase: Running}}\n"))
                .build();

        assertThat(sim.service(Metrics.class)
                        .usageOf(sim.server().list(Kind.NODE).get(0)))
                .isEqualTo(Usage.of(0, GIB));
        assertThat(sim.service(Heartbeats.class).silentNodes()).isEmpty();
    }
}
