package io.towtank.plugins.scheduler.coscheduling;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Gangs;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the plugin remembers of one PodGroup. It lasts as long as the group has pods. */
final class Gang {
    final Key<Unstructured> key;
    /** The pods with the group's label that have not finished. */
    final Map<String, Pod> members = new LinkedHashMap<>();
    /** The names of those that hold room or are bound. */
    final Set<String> assigned = new HashSet<>();

    int gatedMembers;
    long failedAt = Times.NEVER;
    long backedOffUntil = Times.NEVER;
    /** Until then, {@code minResources} counts as met. */
    long permittedUntil = Times.NEVER;

    Gang(Key<Unstructured> key) {
        this.key = key;
    }

    boolean includes(Pod pod) {
        return key.equals(Gangs.of(pod));
    }

    /** Says what the cluster lacks of the group's {@code minResources}; null if nothing. Its own pods' room counts as free. */
    @Nullable
    String resourceGap(Fields spec, Cluster cluster) {
        Resources lacking = Resources.of(spec.object("minResources")).with(Resources.PODS, spec.number("minMember", 0));
        List<String> gaps = new ArrayList<>();
        for (String resource : lacking.names()) {
            long amount = lacking.get(resource);
            List<NodeInfo> nodes = cluster.nodes();
            for (int i = 0; i < nodes.size() && amount > 0; i++) {
                amount -= free(nodes.get(i), resource);
            }
            if (amount > 0) {
                gaps.add(resource + "=" + Quantity.of(resource, amount));
            }
        }
        return gaps.isEmpty() ? null : "resource gap: " + String.join(", ", gaps);
    }

    private long free(NodeInfo node, String resource) {
        long free = node.node().allocatable().get(resource);
        for (Pod pod : node.pods()) {
            if (!includes(pod)) {
                free -= resource.equals(Resources.PODS)
                        ? 1
                        : pod.spec().requests().get(resource);
            }
        }
        return free;
    }

    @Override
    public String toString() {
        return key.namespace() + "/" + key.name();
    }
}
