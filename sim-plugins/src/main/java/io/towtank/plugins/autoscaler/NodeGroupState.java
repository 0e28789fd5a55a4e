package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The autoscaler's state for one node group, or for one zone of a {@linkplain NodeGroup#isZonal zonal} one. */
final class NodeGroupState {
    final NodeGroup spec;
    /** Empty for the whole group. */
    final String zone;

    final Map<String, Node> nodes = new LinkedHashMap<>();

    // ClusterStateRegistry counts these in each pass. A node that is neither starting nor unready is Ready.
    int starting;
    int unready;
    int longUnregistered;

    // These describe the scale-up in progress. There is none while requestedIncrease is 0.
    int requestedIncrease;
    long requestedAt = Times.NEVER;
    long requestCause;

    // These hold the exponential backoff after failed scale-ups.
    int failures;
    long failedAt = Times.NEVER;
    long backoffEnd = Times.NEVER;

    /** When the group's scale-down delays end. They apply only with {@code scale-down-delay-type-local}. */
    long cooldownEnd = Times.NEVER;

    /** {@link ScaleDownCandidates#visit} computes this once in a pass. */
    boolean mayShrink;

    private final Cloud cloud;
    private final String name;

    NodeGroupState(NodeGroup spec, String zone, Cloud cloud) {
        this.zone = zone;
        this.name = nameOf(spec.name(), zone);
        this.spec = spec;
        this.cloud = cloud;
    }

    static String nameOf(String group, String zone) {
        return zone.isEmpty() ? group : group + "/" + zone;
    }

    String name() {
        return name;
    }

    int targetSize() {
        return cloud.targetSize(spec.name(), zone);
    }

    /** The target of all its zones together, to which the {@code minSize} and {@code maxSize} apply. */
    int totalSize() {
        return cloud.targetSize(spec.name());
    }

    List<Cloud.Instance> instances() {
        return cloud.instances(spec.name()).stream()
                .filter(instance -> zone.isEmpty() || zone.equals(instance.zone()))
                .toList();
    }

    /** How many more nodes its {@code maxSize} allows. */
    int headroom() {
        return Math.max(0, spec.maxSize() - totalSize());
    }

    void extendCooldown(long end) {
        cooldownEnd = Math.max(cooldownEnd, end);
    }

    int ready() {
        return nodes.size() - starting - unready;
    }

    /** How many nodes are expected to become Ready. */
    int upcoming() {
        return Math.max(0, targetSize() - ready() - unready - longUnregistered);
    }
}
