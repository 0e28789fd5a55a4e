package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachinesTest {
    private static String node(String name, String status) {
        return "---\n{apiVersion: v1, kind: Node, metadata: {name: " + name + "}, status: {" + status + "}}\n";
    }

    @Test
    void aSilentKubeletDoesNothingAndCatchesUpOnItsReturn() {
        Rig rig = new Rig(pod("stays") + pod("goes"), NODE).until(65);
        Heartbeats heartbeats = rig.sim.service(Heartbeats.class);
        List<String> told = new ArrayList<>();
        heartbeats.onChange(rig.sim.world(), told::add);
        rig.machines().setCondition("n-1", "PIDPressure", "True", "", "");
        rig.machines().fail("n-1");
        rig.delete("goes");
        rig.sim.apply(pod("new", "", "", "priorityClassName: system-node-critical"));
        rig.sim.server().patch(rig.get("stays"), pod -> pod.withCondition(Condition.of("Ready", false, 0)));
        for (String type : List.of("Ready", "PIDPressure")) {
            Condition unknown = new Condition(type, "Unknown", "", "", 0, Fields.EMPTY);
            rig.sim.server().patch(rig.node("n-1"), node -> node.withCondition(unknown));
        }

        assertThat(rig.until(600).has("goes")).isTrue();
        assertThat(rig.get("new").phase()).isEqualTo(Phase.PENDING);
        assertThat(rig.second(heartbeats.lastRenewal("n-1"))).isBetween(55L, 65L);

        rig.machines().recover("n-1");

        assertThat(rig.until(601).has("goes")).isFalse();
        assertThat(rig.get("new").isReady()).isTrue();
        assertThat(rig.get("stays").isReady()).isTrue();
        assertThat(rig.restarts("stays")).isZero();
        assertThat(rig.node("n-1").isReady()).isTrue();
        assertThat(rig.node("n-1").conditions().isTrue("PIDPressure")).isTrue();
        assertThat(told).containsExactly("n-1", "n-1");
    }

    @Test
    void stoppingTheComponentSilencesEveryNodeButStartingItRevivesNoFailedOne() {
        Rig rig = new Rig(pod("p"), NodeGroup.named("n").size(2).build()).until(5);
        Heartbeats heartbeats = rig.sim.service(Heartbeats.class);
        rig.machines().fail("n-2");

        rig.sim.stopComponent("kubelet");
        assertThat(heartbeats.silentNodes()).containsExactly("n-2", "n-1");

        rig.until(100).sim.startComponent("kubelet");
        assertThat(heartbeats.silentNodes()).containsExactly("n-2");
        assertThat(rig.until(200).events("Started")).hasSize(1);
    }

    @Test
    void aNodeGivenAsUnknownIsSilentAndOneGivenAsNotReadyKeepsSayingSo() {
        Rig rig = new Rig(node("lost", "conditions: [{type: Ready, status: Unknown}]")
                        + node("sick", "conditions: [{type: Ready, status: 'False'}]"))
                .until(600);

        assertThat(rig.sim.service(Heartbeats.class).silentNodes()).containsExactly("lost");
        assertThat(rig.node("sick").isReady()).isFalse();

        rig.machines().recover("lost");
        rig.machines().recover("sick");
        assertThat(List.of(rig.node("lost"), rig.node("sick"))).allMatch(node -> node.isReady());
    }

    @Test
    void diskPressureRefusesEveryPodButACriticalOne() {
        Rig rig = new Rig("", NODE);
        rig.machines().setCondition("n-1", "DiskPressure", "True", "", "");
        rig.sim.apply(pod("p", "", requests("cpu: 1"), "")
                + pod("critical", "", "", "priorityClassName: system-node-critical"));

        assertThat(rig.until(1).get("p").status().message())
                .isEqualTo("Pod was rejected: The node had condition: [DiskPressure]. ");
        assertThat(rig.get("critical").isReady()).isTrue();
    }

    @Test
    void anIdleClusterCostsNothing() {
        Rig rig = new Rig(
                        pod("p", "", requests("memory: 4Gi"), ""),
                        NodeGroup.named("n").size(50).build())
                .until(60);
        long handled = rig.sim.service(EventLoop.class).handled();

        assertThat(rig.until(7 * 86_400).sim.service(EventLoop.class).handled()).isEqualTo(handled);
    }

    @Test
    void allocatableIsWhatReservationsThresholdsAndHugePagesLeave() {
        Rig rig = new Rig(node("a", "capacity: {cpu: 8, memory: 16Gi, hugepages-2Mi: 1Gi, ephemeral-storage: 10Gi}")
                + config("""
                    reservedSystemCPUs: '0-1', kubeReserved: {cpu: 70m, memory: 924Mi, pid: '1000'}, podsPerCore: 5,
                    address: 0.0.0.0, fieldOfTheFuture: true\
                    """));

        assertThat(rig.node("a").allocatable())
                .isEqualTo(Resources.of(Fields.of(
                        "cpu",
                        "6",
                        "memory",
                        "14Gi",
                        "hugepages-2Mi",
                        "1Gi",
                        "ephemeral-storage",
                        "9663676400",
                        "pods",
                        "40")));
        assertThat(rig.sim.warnings()).singleElement().asString().contains("fieldOfTheFuture");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        maxPod: 3                                   | did you mean "maxPods"
        evictionHard: {memory.availble: 1Gi}        | did you mean "memory.available"
        evictionHard: {memory.available: 120%}      | not a percentage
        evictionSoft: {memory.available: 1Gi}       | needs an evictionSoftGracePeriod
        kubeReserved: {memory: -1Gi}                | must not be negative
        towtank: {mirrorPodsFirst: true}            | did you mean "mirrorPodFirst"
        """)
    void aBadConfigurationIsRefusedAtItsPlace(String fields, String problem) {
        assertThatThrownBy(() -> new Rig(config(fields), NODE))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("yaml:2:", problem);
    }
}
