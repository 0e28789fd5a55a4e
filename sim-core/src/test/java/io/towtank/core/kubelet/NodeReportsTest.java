package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a node says of its size and its health, and what the cloud says of its nodes. */
class NodeReportsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        maxPods: 30                                             | 8 | 30
        maxPods: 30, podsPerCore: 2                             | 8 | 16
        podsPerCore: 20                                         | 8 | 110
        reservedSystemCPUs: '2-4,7', kubeReserved: {cpu: 100m}  | 4 | 64
        """)
    void theSettingsComeBeforeTheCapacitysPods(String settings, long cpus, long pods) {
        NodeGroup group = NodeGroup.named("n")
                .capacity(Map.of("cpu", "8", "memory", "8Gi", "pods", "64"))
                .build();
        Resources allocatable = new Rig(config(settings), group).node("n-1").allocatable();

        assertThat(allocatable.cpu()).isEqualTo(cpus * 1000);
        assertThat(allocatable.pods()).isEqualTo(pods);
    }

    @Test
    void aNodeThatIsGivenUpOnJustAsItReturnsSaysAgainThatItIsReady() {
        Rig rig = new Rig("", NODE).until(10);
        rig.sim
                .server()
                .patch(
                        rig.node("n-1"),
                        node -> node.withCondition(new Condition("Ready", "Unknown", "", "", 0, Fields.EMPTY)));

        assertThat(rig.until(11).node("n-1").isReady()).isTrue();
        assertThat(rig.events("NodeReady")).map(Event::message).containsExactly("Node n-1 status is now: NodeReady");
    }

    @Test
    void aConditionHasTheKubeletsWordsUnlessOthersAreGiven() {
        Rig rig = new Rig("", NODE);
        rig.machines().setCondition("n-1", "DiskPressure", "True", "", "");
        rig.machines().setCondition("n-1", "Ready", "False", "Broken", "on purpose");

        assertThat(List.of("DiskPressure", "Ready"))
                .map(type -> rig.node("n-1").conditions().get(type))
                .map(condition -> condition.reason() + ": " + condition.message())
                .containsExactly("KubeletHasDiskPressure: kubelet has disk pressure", "Broken: on purpose");
    }

    @Test
    void aNewNodeRenewsItsLeaseEveryTenSecondsFromItsRegistration() {
        Rig rig = new Rig(
                "",
                NodeGroup.named("n")
                        .size(0)
                        .maxSize(1)
                        .provisioning(Duration.ofSeconds(33))
                        .build());
        assertThat(rig.sim.service(Cloud.class).request("n", 1)).isEqualTo(Cloud.Answer.ACCEPTED);

        assertThat(rig.second(rig.until(60).sim.service(Heartbeats.class).lastRenewal("n-1")))
                .isEqualTo(53);
        assertThat(rig.node("n-1").isReady()).isTrue();
    }

    @Test
    void aNodeThatIsSilentFromItsStartRunsNoPod() {
        String node = "---\n{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {conditions:"
                + " [{type: Ready, status: '%s', lastHeartbeatTime: '2025-03-01T%s:00Z'}]}}\n";
        Rig given = new Rig(
                        pod("p") + node.formatted("n-1", "Unknown", "11:00") + node.formatted("n-2", "True", "12:00"))
                .until(60);
        Rig stopped = new Rig(pod("p"), NodeGroup.named("n").size(0).maxSize(1).build());
        stopped.sim.stopComponent("kubelet");
        stopped.sim.service(Cloud.class).request("n", 1);

        assertThat(given.events("Started")).isEmpty();
        assertThat(given.second(given.sim.service(Heartbeats.class).lastRenewal("n-1")))
                .isEqualTo(-3600);
        assertThat(stopped.until(200).events("Started")).isEmpty();
        assertThat(stopped.node("n-1").isReady()).isFalse();
    }

    @Test
    void aMachineThatIsDeletedOnItsWayOrThroughTheApiLeavesItsGroup() {
        Rig rig = new Rig("", NodeGroup.named("n").size(2).maxSize(3).build());
        Cloud cloud = rig.sim.service(Cloud.class);
        cloud.request("n", 1);
        cloud.delete("n-3");
        rig.sim.server().delete(Kind.NODE.key("n-1"), Deletion.DEFAULT);

        assertThat(rig.until(200).sim.server().list(Kind.NODE)).map(Node::name).containsExactly("n-2");
        assertThat(cloud.targetSize("n")).isEqualTo(1);
    }

    private static String dumped(String name, String labels, String taints) {
        return "---\n{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {agentpool: Spot_Pool,"
                + " kubernetes.io/hostname: " + name + ", disk: ssd, " + labels
                + "}}, spec: {taints: [{key: spot, effect:"
                + " NoSchedule}, {key: node.kubernetes.io/unschedulable, effect: NoSchedule}, " + taints
                + "]}, status: {capacity: {cpu: 8}, allocatable: {cpu: 7, pods: 30}}}\n";
    }

    @Test
    void aNewNodeOfARecognizedGroupHasWhatAllItsNodesShare() {
        String zones = "topology.kubernetes.io/zone: %1$s, topology.disk.example.com/zone: %1$s, rack: %1$s";
        Rig rig = new Rig(
                dumped("x", zones.formatted("b"), "{key: own, effect: NoSchedule}")
                        + dumped("z", zones.formatted("a"), ""),
                NodeGroup.named("spot-pool").maxSize(4).build());
        rig.sim.service(Cloud.class).request("spot-pool", 2);
        Node second = rig.until(100).node("spot-pool-2");

        assertThat(second.taints()).map(Taint::key).containsExactly("spot");
        assertThat(second.allocatable().cpu()).isEqualTo(7000);
        assertThat(second.capacity().cpu()).isEqualTo(8000);
        assertThat(Stream.of("disk", "rack", Labels.ZONE, "topology.disk.example.com/zone")
                        .map(second.labels()::get))
                .containsExactly("ssd", null, "b", "b");
    }

    @Test
    void aGivenNodeGetsTheSettingsOfItsOwnGroup() {
        Rig rig = new Rig(
                "{apiVersion: v1, kind: Node, metadata: {name: given, labels: {towtank/node-group: b}}, status: {capacity: {cpu: 8}}}",
                NodeGroup.named("a").kubelet("maxPods", 10).build(),
                NodeGroup.named("b").kubelet("maxPods", 20).build());

        assertThat(rig.node("given").allocatable().pods()).isEqualTo(20);
    }

    @Test
    void aGroupKeepsItsSizeUnlessItHasAMaximum() {
        assertThat(NodeGroup.named("n").size(3).build().minSize()).isEqualTo(3);
        assertThat(NodeGroup.named("n").size(3).maxSize(5).build().minSize()).isZero();
    }

    @Test
    void mistakesInGroupsTemplatesAndFilesAreNamed() {
        String slip = "towtank/run-fro: 5s";

        assertThatThrownBy(() ->
                        new Rig("", NodeGroup.named("n").kubelet("maxPod", 3).build()))
                .hasMessageContaining("did you mean \"maxPods\"");
        assertThatThrownBy(() ->
                        new Rig("{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {metadata:"
                                + " {annotations: {" + slip
                                + "}}, spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}"))
                .hasMessageContaining("did you mean \"run-for\"");
        assertThatThrownBy(() -> new Rig("", NODE).addStatic(pod("p", slip, "", "")))
                .hasMessageContaining("did you mean \"run-for\"");
        assertThatThrownBy(() -> new Rig("", NODE).addStatic("{apiVersion: v1, kind: ConfigMap, metadata: {name: p}}"))
                .hasMessageContaining("must be a Pod");
        assertThatThrownBy(() -> new Rig("", NODE).machines().setCondition("n-1", "Ready", "Unknown", "", ""))
                .hasMessageContaining("only the node controller");
    }
}
