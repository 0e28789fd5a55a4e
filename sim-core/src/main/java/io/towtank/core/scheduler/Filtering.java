package io.towtank.core.scheduler;

import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How one plugin filters the nodes for one pod. */
public final class Filtering {
    private static final Filtering SKIP = new Filtering(null, Reads.NODE, null, null);

    /** What a filter's answer depends on. The less that is, the more often an earlier answer is used again. */
    public enum Reads {
        /** The pod's spec, and that one node with its pods. */
        NODE,
        /** All of the pod but its name and status, the {@link Cluster}, and {@link Handle#view views} of other kinds. */
        CLUSTER,
        /** Anything, such as the clock or the plugin's own state. */
        ANYTHING
    }

    final @Nullable NodeFilter filter;
    final Reads reads;
    final @Nullable Set<String> nodeNames;
    final @Nullable String refusal;

    private Filtering(
            @Nullable NodeFilter filter, Reads reads, @Nullable Set<String> nodeNames, @Nullable String refusal) {
        this.filter = filter;
        this.reads = reads;
        this.nodeNames = nodeNames;
        this.refusal = refusal;
    }

    /** Every node passes, at no cost. */
    public static Filtering skip() {
        return SKIP;
    }

    /** No node can take the pod, and preemption would not help. */
    public static Filtering refuse(String why) {
        return new Filtering(null, Reads.ANYTHING, null, why);
    }

    /** Asks that filter for each node in each attempt, as it may read {@link Reads#ANYTHING}. */
    public static Filtering by(NodeFilter filter) {
        return by(Reads.ANYTHING, filter);
    }

    /** Asks that filter, and uses its answers again for as long as what it reads stays as it is. */
    public static Filtering by(Reads reads, NodeFilter filter) {
        return new Filtering(filter, reads, null, null);
    }

    /** Rules out all nodes but these, before any filter runs. */
    public Filtering onlyOn(Collection<String> names) {
        return new Filtering(filter, reads, new TreeSet<>(names), refusal);
    }
}
