package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.Cloud;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;

/** Which nodes are on their way and which have failed, and so whether the cluster and each group may be scaled. */
final class Health {
    /** Until it is this old, a node that is not Ready is taken to be starting. */
    private static final long STARTUP = 15 * Times.MINUTE;

    private final Parts parts;
    private final Picture picture;
    private final Options.Failure options;
    private final List<String> starting = new ArrayList<>();

    Health(Parts parts, Picture picture) {
        this.parts = parts;
        this.picture = picture;
        this.options = parts.options().failure;
    }

    /** Sorts the nodes, times requests out and clears away machines that never came. Tells if the cluster is healthy. */
    boolean update() {
        starting.clear();
        for (Group group : picture.groups()) {
            group.starting = 0;
            group.unready = 0;
        }
        int unready = 0;
        for (Node node : picture.notReady.values()) {
            boolean failed = parts.agenda().reached(node.meta().creationTime() + STARTUP);
            Group group = picture.groupOf(node);
            unready += failed ? 1 : 0;
            if (group != null && failed) {
                group.unready++;
            } else if (group != null) {
                group.starting++;
                starting.add(node.name());
            }
        }
        for (Group group : picture.groups()) {
            followRequest(group);
            clearUnregistered(group);
        }
        return !isTooMany(unready, picture.nodeCount());
    }

    /** The groups' nodes that are in the API but count as upcoming. */
    List<String> starting() {
        return starting;
    }

    /** Whether it lacks few enough Ready nodes without a reason. */
    boolean isHealthy(Group group) {
        int due = group.target() - group.longUnregistered - group.awaited;
        return !isTooMany(due - group.ready(), group.nodes.size());
    }

    void backOff(Group group) {
        long now = parts.now();
        if (group.failedAt + options.backoffReset() < now) {
            group.failures = 0;
        }
        if (group.failures == 0 || group.backoffEnd <= now) {
            group.failures++;
        }
        // The maximum holds only what doubles, and not the first back-off.
        long span = group.failures == 1
                ? options.backoff().initial()
                : options.backoff().after(group.failures);
        group.failedAt = now;
        group.backoffEnd = now + span;
        parts.agenda().changed();
    }

    private boolean isTooMany(int lacking, int of) {
        return lacking > options.okUnready() && lacking > options.unreadyPercentage() / 100 * of;
    }

    private void followRequest(Group group) {
        if (group.awaited == 0) {
            return;
        }
        if (group.target() <= group.nodes.size() - group.starting) {
            group.awaited = 0;
        } else if (parts.agenda().reached(group.requestedAt + options.provisionTime())) {
            parts.context().setCause(group.requestCause);
            parts.events()
                    .status(
                            true,
                            "ScaleUpTimedOut",
                            "Nodes added to group " + group.name() + " failed to register within "
                                    + Durations.format(parts.now() - group.requestedAt));
            group.awaited = 0;
            backOff(group);
        }
    }

    private void clearUnregistered(Group group) {
        group.longUnregistered = 0;
        if (group.target() <= group.nodes.size()) {
            return;
        }
        for (Cloud.Instance machine : parts.cloud().instances(group.name())) {
            // Its time runs from the first pass that misses it, which is the one after the request.
            long deadline = machine.requestedAt() + parts.options().scanInterval + options.provisionTime();
            if (machine.registered() || !parts.agenda().reached(deadline)) {
                continue;
            }
            if (options.deleteBelowMinSize() || group.target() > group.spec.minSize()) {
                parts.context().setCause(group.requestCause);
                parts.context().note(Kind.NODE.key(machine.name()), () -> "given up, as it never registered");
                parts.cloud().delete(machine.name());
                parts.events().status(false, "DeleteUnregistered", "Removed unregistered node " + machine.name());
                parts.agenda().changed();
            } else {
                group.longUnregistered++;
            }
        }
    }
}
