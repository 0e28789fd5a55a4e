package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;

/** Tracks starting, unready and unregistered nodes, and decides whether the cluster and each group are healthy. */
final class ClusterStateRegistry {
    /** Until it is this old, a node that is not Ready is taken to be starting. */
    private static final long MAX_NODE_STARTUP_TIME = 15 * Times.MINUTE;

    private final AutoscalingContext context;
    private final Options.HealthOptions options;
    private final List<String> starting = new ArrayList<>();

    ClusterStateRegistry(AutoscalingContext context) {
        this.context = context;
        this.options = context.options.health;
    }

    /** Counts nodes, times out scale-ups and deletes unregistered instances. Returns whether the cluster is healthy. */
    boolean update() {
        starting.clear();
        for (NodeGroupState group : context.snapshot.groups()) {
            group.starting = 0;
            group.unready = 0;
        }
        int unready = 0;
        for (Node node : context.snapshot.notReady.values()) {
            boolean pastStartupTime = context.hasReached(node.meta().creationTime() + MAX_NODE_STARTUP_TIME);
            NodeGroupState group = context.snapshot.groupOf(node);
            unready += pastStartupTime ? 1 : 0;
            if (group != null && pastStartupTime) {
                group.unready++;
            } else if (group != null) {
                group.starting++;
                starting.add(node.name());
            }
        }
        for (NodeGroupState group : context.snapshot.groups()) {
            updateScaleUpRequest(group);
            removeOldUnregistered(group);
        }
        return !isTooManyUnready(unready, context.snapshot.nodeCount());
    }

    /** The names of the groups' nodes that have registered but are not Ready yet. */
    List<String> starting() {
        return starting;
    }

    boolean isHealthy(NodeGroupState group) {
        int expected = group.targetSize() - group.longUnregistered - group.requestedIncrease;
        return !isTooManyUnready(expected - group.ready(), group.nodes.size());
    }

    void backOff(NodeGroupState group) {
        long now = context.now();
        if (group.failedAt + options.backoffReset() < now) {
            group.failures = 0;
        }
        if (group.failures == 0 || group.backoffEnd <= now) {
            group.failures++;
        }
        // Upstream does not cap the first backoff at the maximum.
        long duration = group.failures == 1
                ? options.backoff().initial()
                : options.backoff().after(group.failures);
        group.failedAt = now;
        group.backoffEnd = now + duration;
        context.clusterChanged();
    }

    private boolean isTooManyUnready(int unready, int total) {
        return unready > options.okUnreadyCount() && unready > options.maxUnreadyPercentage() / 100 * total;
    }

    private void updateScaleUpRequest(NodeGroupState group) {
        if (group.requestedIncrease == 0) {
            return;
        }
        if (group.targetSize() <= group.nodes.size() - group.starting) {
            group.requestedIncrease = 0;
        } else if (context.hasReached(group.requestedAt + options.provisionTime())) {
            context.actor.setCause(group.requestCause);
            context.events.statusWarning(
                    "ScaleUpTimedOut",
                    "Nodes added to group " + group.name() + " failed to register within "
                            + Durations.format(context.now() - group.requestedAt));
            group.requestedIncrease = 0;
            backOff(group);
        }
    }

    private void removeOldUnregistered(NodeGroupState group) {
        group.longUnregistered = 0;
        if (group.targetSize() <= group.nodes.size()) {
            return;
        }
        for (Cloud.Instance instance : group.instances()) {
            // The timeout starts at the first pass after the request, which first sees the instance as unregistered.
            long deadline = instance.requestedAt() + context.options.scanInterval + options.provisionTime();
            if (instance.registered() || !context.hasReached(deadline)) {
                continue;
            }
            if (options.forceDeleteUnregistered() || group.totalSize() > group.spec.minSize()) {
                context.actor.setCause(group.requestCause);
                context.actor.note(Kind.NODE.key(instance.name()), () -> "given up, as it never registered");
                context.cloud.delete(instance.name());
                context.events.status("DeleteUnregistered", "Removed unregistered node " + instance.name());
                context.clusterChanged();
            } else {
                group.longUnregistered++;
            }
        }
    }
}
