package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Gpus;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The labels that the autoscaler treats specially in one cloud.
 *
 * @param gpu the label of a node that is to have GPUs
 * @param pool those that name a node's pool
 */
record ProviderLabels(String name, String gpu, List<String> pool, List<String> ignoredInBalancing) {
    private static final List<ProviderLabels> ALL = List.of(
            new ProviderLabels(
                    "aws",
                    "k8s.amazonaws.com/accelerator",
                    List.of("eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name"),
                    List.of(
                            "eks.amazonaws.com/nodegroup",
                            "alpha.eksctl.io/nodegroup-name",
                            "alpha.eksctl.io/instance-id",
                            "k8s.amazonaws.com/eniConfig",
                            "lifecycle",
                            "topology.ebs.csi.aws.com/zone",
                            "topology.k8s.aws/zone-id")),
            new ProviderLabels(
                    "azure",
                    "kubernetes.azure.com/accelerator",
                    List.of("kubernetes.azure.com/agentpool", "agentpool"),
                    List.of(
                            "kubernetes.azure.com/agentpool",
                            "agentpool",
                            "aksEngineVersion",
                            "creationSource",
                            "kubernetes.azure.com/consolidated-additional-properties",
                            "kubernetes.azure.com/node-image-version",
                            "poolName",
                            "resourceNameSuffix",
                            "topology.disk.csi.azure.com/zone")),
            new ProviderLabels(
                    "gce",
                    "cloud.google.com/gke-accelerator",
                    List.of(NodeGroup.GKE_POOL),
                    List.of("topology.gke.io/zone")),
            new ProviderLabels("clusterapi", "cluster-api/accelerator", List.of(), List.of()));

    /** The provider that the flag {@code cloud-provider} names, or without the flag the one whose pool has the node. */
    static Optional<ProviderLabels> of(String flag, Labels node) {
        return ALL.stream()
                .filter(each -> flag.isEmpty() ? each.namesPool(node) : each.name.equals(flag))
                .findFirst();
    }

    static boolean isInPool(Labels node) {
        return ALL.stream().anyMatch(each -> each.namesPool(node));
    }

    /** Whether its labels promise GPUs that its allocatable does not show yet. */
    static boolean awaitsGpus(Node node) {
        for (ProviderLabels each : ALL) {
            if (node.labels().has(each.gpu)) {
                return Gpus.resourceIn(node.allocatable()) == null
                        && !"true".equals(node.labels().get("cloud.google.com/gke-gpu-dra-driver"));
            }
        }
        return false;
    }

    private boolean namesPool(Labels node) {
        return pool.stream().anyMatch(node::has);
    }

    /** On Azure the groups of one pool are similar, whatever else differs. */
    boolean areAlwaysSimilar(Labels one, Labels other) {
        return name.equals("azure")
                && pool.stream().anyMatch(key -> one.has(key) && Objects.equals(one.get(key), other.get(key)));
    }
}
