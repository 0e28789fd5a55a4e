package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the autoscaler knows of one node group. */
final class Group {
    final NodeGroup spec;
    final Map<String, Node> nodes = new LinkedHashMap<>();

    // Its nodes and machines as of this pass; the other nodes are Ready.
    int starting;
    int unready;
    int longUnregistered;

    // The scale-up that is under way, if any nodes are awaited.
    int awaited;
    long requestedAt = Times.NEVER;
    long requestCause;

    int failures;
    long failedAt = Times.NEVER;
    long backoffEnd = Times.NEVER;

    /** The end of its own delays of scale-down. */
    long calmFrom = Times.NEVER;

    /** Whether its nodes are candidates for removal in this pass. */
    boolean mayShrink;

    private final Cloud cloud;

    Group(NodeGroup spec, Cloud cloud) {
        this.spec = spec;
        this.cloud = cloud;
    }

    String name() {
        return spec.name();
    }

    int target() {
        return cloud.targetSize(spec.name());
    }

    /** How many more nodes its {@code maxSize} allows. */
    int headroom() {
        return Math.max(0, spec.maxSize() - target());
    }

    int ready() {
        return nodes.size() - starting - unready;
    }

    /** How many nodes are expected to become Ready. */
    int upcoming() {
        return Math.max(0, target() - ready() - unready - longUnregistered);
    }
}
