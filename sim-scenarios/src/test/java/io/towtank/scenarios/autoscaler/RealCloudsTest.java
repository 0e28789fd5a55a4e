package io.towtank.scenarios.autoscaler;

import static io.towtank.scenarios.autoscaler.Runs.holds;
import static io.towtank.scenarios.autoscaler.Runs.web;
import static io.towtank.scenarios.autoscaler.Runs.workload;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RealCloudsTest {
    private static final String GKE = Stream.of("a", "b", "c")
            .map(zone -> node("n-" + zone, zone, "cloud.google.com/gke-nodepool: pool", ""))
            .collect(Collectors.joining());

    private static String node(String name, String zone, String labels, String resources) {
        return Samples.document("{apiVersion: v1, kind: Node, metadata: {name: " + name
                + ", labels: {topology.kubernetes.io/zone: " + zone + ", " + labels + "}}, status: {allocatable: {"
                + resources + " cpu: 4, memory: 16Gi}, conditions: [{type: Ready, status: \"True\"}]}}");
    }

    private static List<String> labels(Result result, String key) {
        return result.simulation().server().list(Kind.NODE).stream()
                .map(node -> String.valueOf(node.labels().get(key)))
                .sorted()
                .toList();
    }

    @Test
    void aGkePoolGrowsInTheZoneThatAPodNeeds() {
        Result result = holds(
                "autoscaler: {}\nnodeGroups: [{name: pool, minSize: 3, maxSize: 9}]\nduration: 5m",
                GKE,
                workload("web", 2, "3", "nodeSelector: {topology.kubernetes.io/zone: c},"));

        assertThat(labels(result, Labels.ZONE)).containsExactly("a", "b", "c", "c");
    }

    @Test
    void aGkePoolIsBalancedWithinTheLimitsOfAllItsZones() {
        Result result = holds("""
                autoscaler: {}
                nodeGroups: [{name: pool, minSize: 2, maxSize: 6}]
                invariants: [{nodes: {}, count: {min: 2, max: 6}}]
                steps:
                  - {at: 10m, expect: {nodes: {selector: topology.kubernetes.io/zone=a}, count: 2}}
                  - {at: 10m, expect: {nodes: {selector: topology.kubernetes.io/zone=b}, count: 2}}
                  - {at: 10m, scale: {target: deployment/web, replicas: 0}}
                """, GKE, web(20, "3"));

        assertThat(labels(result, Labels.ZONE)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "eks.amazonaws.com/nodegroup, topology.k8s.aws/zone-id, '', 3",
        "kubernetes.azure.com/agentpool, topology.disk.csi.azure.com/zone, '', 3",
        "eks.amazonaws.com/nodegroup, topology.k8s.aws/zone-id, 'cloud-provider: gce,', 5",
        "cloud.google.com/gke-nodepool, topology.gke.io/zone, '', 5"
    })
    void balancingIgnoresTheProvidersOwnLabels(String pool, String zoneId, String flag, int largest) {
        Result result = holds(
                "autoscaler: {flags: {" + flag + " balance-similar-node-groups: true}}\nduration: 5m\n"
                        + "nodeGroups: [{name: one, maxSize: 9}, {name: two, maxSize: 9}]",
                node("n-a", "a", pool + ": one, " + zoneId + ": az1", ""),
                node("n-b", "b", pool + ": two, " + zoneId + ": az2", ""),
                web(6, "3"));

        assertThat(result.bills()).extracting(Result.Bill::nodes).containsExactlyInAnyOrder(largest, 6 - largest);
    }

    @Test
    void newNodesGetTheLabelsOfTheirZone() {
        String labels =
                "eks.amazonaws.com/nodegroup: pool, alpha.eksctl.io/instance-id: i-%d, topology.k8s.aws/zone-id: az%d";
        Result result = holds(
                "steps: [{at: 1m, replaceNodes: {nodeGroup: pool}}]",
                node("n-a", "a", labels.formatted(1, 6), ""),
                node("n-b", "b", labels.formatted(2, 4), ""));

        assertThat(result.simulation().server().list(Kind.NODE))
                .extracting(node -> NodeGroup.zoneOf(node) + " " + node.labels().get("topology.k8s.aws/zone-id"))
                .containsExactly("a az6", "b az4");
        assertThat(labels(result, "alpha.eksctl.io/instance-id")).containsOnly("null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nvidia.com/gpu", "amd.com/gpu", "habana.ai/gaudi", "microsoft.com/directx"})
    void aNodeWithIdleGpusGoesThoughItsCpusAreBusy(String gpu) {
        holds("""
                autoscaler: {}
                nodeGroups: [{name: gpu, size: 1, maxSize: 1, allocatable: {cpu: 4, memory: 16Gi, %s: 4}}]
                steps:
                  - {at: 1m, apply: {apiVersion: v1, kind: Node, metadata: {name: spare}, status: {allocatable: {cpu: 4, memory: 1Gi}, conditions: [{type: Ready, status: "True"}]}}}
                  - {at: end, expect: {object: node/gpu-1, exists: false}}
                """.formatted(gpu), web(1, "3"));
    }

    @Test
    void aNodeWhoseGpusHaveNotShownIsNoModelForItsGroup() {
        String labels = "eks.amazonaws.com/nodegroup: gpu, k8s.amazonaws.com/accelerator: t4";
        String train = web(2, "1").replace("requests:", "limits: {nvidia.com/gpu: 1}, requests:");

        Result result = holds(
                "autoscaler: {}\nnodeGroups: [{name: gpu, maxSize: 3}]\nduration: 5m",
                node("n-1", "a", labels, ""),
                node("n-2", "a", labels, "nvidia.com/gpu: 1,"),
                train);

        assertThat(Runs.ready(result, "web")).isEqualTo(2);
    }
}
