package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Flags;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;

/** Defines the autoscaler's own taints, and recognizes the startup and status taints of others. */
record TaintConfig(List<String> startup, List<String> status) {
    static final Taint DELETION_CANDIDATE =
            Taint.of("DeletionCandidateOfClusterAutoscaler", Taint.Effect.PREFER_NO_SCHEDULE);
    static final Taint TO_BE_DELETED = Taint.of("ToBeDeletedByClusterAutoscaler", Taint.Effect.NO_SCHEDULE);

    private static final List<String> TRANSIENT = List.of(
            DELETION_CANDIDATE.key(),
            TO_BE_DELETED.key(),
            Taint.NOT_READY,
            Taint.UNREACHABLE,
            Taint.UNSCHEDULABLE,
            Taint.MEMORY_PRESSURE,
            Taint.DISK_PRESSURE,
            Taint.PID_PRESSURE,
            Taint.NETWORK_UNAVAILABLE,
            "node.cloudprovider.kubernetes.io/uninitialized",
            "node.cloudprovider.kubernetes.io/shutdown",
            "cloud.google.com/impending-node-termination",
            "NodeWithImpairedVolumes");

    /** A node with one of these taints is not Ready, whatever its conditions say. */
    private static final List<Taint> UNREADY = List.of(
            Taint.of(Taint.NOT_READY, Taint.Effect.NO_SCHEDULE),
            Taint.of(Taint.DISK_PRESSURE, Taint.Effect.NO_SCHEDULE),
            Taint.of(Taint.NETWORK_UNAVAILABLE, Taint.Effect.NO_SCHEDULE));

    static TaintConfig of(Flags flags) {
        List<String> startup =
                new ArrayList<>(flags.strings("startup-taint", "Keys of taints that a node has only while it starts."));
        startup.addAll(flags.strings("ignore-taint", "The old name of `startup-taint`."));
        return new TaintConfig(
                List.copyOf(startup),
                flags.strings("status-taint", "Keys of taints that are left out of a group's template node."));
    }

    /** Returns the taint with the Unix time as its value. */
    static Taint withTimestamp(Taint taint, long now) {
        return new Taint(taint.key(), Long.toString(now / Times.SECOND), taint.effect(), Times.NEVER);
    }

    static long readySince(Node node) {
        Condition ready = node.conditions().get(Condition.READY);
        return Math.max(0, ready == null ? 0 : ready.since());
    }

    boolean isReady(Node node) {
        for (Taint taint : node.taints()) {
            if (isStartup(taint.key()) || UNREADY.stream().anyMatch(taint::isLike)) {
                return false;
            }
        }
        return node.isReady()
                && !ProviderLabels.awaitsGpus(node)
                && !node.conditions().isTrue("DiskPressure")
                && !node.conditions().isTrue("NetworkUnavailable");
    }

    /** Removes the taints that a new node of the same group would not keep. */
    Node sanitize(Node node) {
        return node.withTaints(node.taints().stream()
                .filter(taint -> !isTransient(taint.key()))
                .toList());
    }

    private boolean isTransient(String key) {
        return TRANSIENT.contains(key)
                || isStartup(key)
                || status.contains(key)
                || key.startsWith("status-taint." + Pods.KEY_PREFIX);
    }

    private boolean isStartup(String key) {
        return startup.contains(key)
                || key.startsWith("startup-taint." + Pods.KEY_PREFIX)
                || key.startsWith("ignore-taint." + Pods.KEY_PREFIX);
    }
}
