package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An attempt in which no node passed the filters. It is valid only until the post-filter returns. */
public final class FailedAttempt {
    private final PreparedFilters filters;
    private final EquivalenceCache.Failure failure;
    private final Diagnosis diagnosis;
    private final List<String> remarks = new ArrayList<>(0);

    FailedAttempt(PreparedFilters filters, EquivalenceCache.Failure failure) {
        this.filters = filters;
        this.failure = failure;
        this.diagnosis = failure.diagnosis();
    }

    public Pod pod() {
        return filters.pod();
    }

    /** The node that an earlier attempt nominated, if it still exists. */
    public @Nullable NodeInfo nominatedNode() {
        return filters.nominatedNode();
    }

    public Rejection rejectionOf(NodeInfo node) {
        return diagnosis.rejectionOf(node);
    }

    /** Whether a plugin that comes before that one refused the pod, so that it was never asked to prepare its filter. */
    public boolean wasRefusedBefore(FilterPlugin plugin) {
        return filters.wasRefusedBefore(plugin);
    }

    /** Why the nodes were refused, as in {@code 1 Too many pods, 2 Insufficient cpu}. */
    public String reasons() {
        return diagnosis.reasons();
    }

    /** Adds to what {@code why} says of this attempt. */
    public void explain(String remark) {
        remarks.add(remark);
    }

    /** The journal's text. It holds on to neither the filters nor the nodes. */
    Supplier<String> summary() {
        Supplier<String> refusals = diagnosis.summary();
        List<String> added = remarks;
        return () -> added.isEmpty() ? refusals.get() : refusals.get() + "; " + String.join("; ", added);
    }

    /** The nodes whose rejection preemption might lift, in the cluster's order. */
    public List<NodeInfo> resolvableNodes() {
        return diagnosis.resolvableAmong(filters.cluster().nodes());
    }

    /** The number of {@link #resolvableNodes()}, without making a list. */
    public int resolvableCount() {
        return diagnosis.resolvableCount();
    }

    /** Tries changes to one node's pods, and undoes them all afterwards. */
    public <T> T dryRun(NodeInfo node, Function<DryRun, T> experiment) {
        DryRun run = new DryRun(filters, node);
        try {
            return experiment.apply(run);
        } finally {
            run.undo();
        }
    }

    /** Whether that attempt was for an equivalent pod in an unchanged cluster, so that dry runs would repeat. */
    @SuppressWarnings("ReferenceEquality") // Different pods may fail in equal ways.
    public boolean repeats(FailedAttempt earlier) {
        return failure == earlier.failure;
    }

    /**
     * A key under which a dry run's result holds for as long as the node keeps its {@link NodeInfo#version()};
     * {@code null} when some filter reads more than that node.
     */
    public @Nullable Object dryRunKey() {
        return filters.isLocal() && nominatedNode() == null ? filters.localKey() : null;
    }
}
