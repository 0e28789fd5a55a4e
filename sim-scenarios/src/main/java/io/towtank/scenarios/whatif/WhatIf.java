package io.towtank.scenarios.whatif;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.support.Parallel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/**
 * Puts questions to the cluster that a scenario leaves, once its steps are done and it is at rest. It is immutable, and
 * an answer depends on the seed but not on the threads.
 *
 * <pre>{@code Survival survival = WhatIf.of(Scenario.load(Path.of("cluster.yaml"))).survive("zone");}</pre>
 */
public final class WhatIf {
    private final Scenario cluster;
    private final long seed;
    private final int threads;
    private final DoubleConsumer progress;
    private final SurvivalOptions options;

    private WhatIf(Scenario cluster, long seed, int threads, DoubleConsumer progress, SurvivalOptions options) {
        this.cluster = cluster;
        this.seed = seed;
        this.threads = threads;
        this.progress = progress;
        this.options = options;
    }

    /** Nothing is played before a question is put. */
    public static WhatIf of(Scenario cluster) {
        return new WhatIf(cluster, cluster.seed(), 0, share -> {}, SurvivalOptions.DEFAULT);
    }

    /** The default is the scenario's own. */
    public WhatIf withSeed(long value) {
        return new WhatIf(cluster, value, threads, progress, options);
    }

    /** How many losses are played at once. The default is one for each core, or as many as the heap holds. */
    public WhatIf withThreads(int count) {
        return new WhatIf(cluster, seed, Parallel.requireThreads(count), progress, options);
    }

    /** Tells the listener, on the caller's thread and after each loss, the share that is done. */
    public WhatIf withProgress(DoubleConsumer listener) {
        return new WhatIf(cluster, seed, threads, listener, options);
    }

    /** How long, in all, a workload may have no serving pod in one loss. The default is not at all. */
    public WhatIf withAllowedDowntime(Duration span) {
        return with(new SurvivalOptions(requireSpan(span), options.at(), options.only(), options.ignored()));
    }

    /** Lets each loss strike that long after time 0, instead of at rest or at the peak of the requests. */
    public WhatIf withLossAt(Duration time) {
        return with(
                new SurvivalOptions(options.allowedDowntime(), requireSpan(time), options.only(), options.ignored()));
    }

    /**
     * Judges only the workloads that this selector, or an earlier one, matches. It must match one.
     *
     * @param selector labels such as {@code app=web}, or {@code KIND/NAME}, or {@code NAMESPACE/KIND/NAME}
     */
    public WhatIf withOnly(String selector) {
        return with(new SurvivalOptions(
                options.allowedDowntime(), options.at(), plus(options.only(), selector), options.ignored()));
    }

    /** Leaves out the workloads and Services that match a selector, written as for {@link #withOnly}. */
    public WhatIf withIgnored(String selector) {
        return with(new SurvivalOptions(
                options.allowedDowntime(), options.at(), options.only(), plus(options.ignored(), selector)));
    }

    private WhatIf with(SurvivalOptions changed) {
        return new WhatIf(cluster, seed, threads, progress, changed);
    }

    private static Duration requireSpan(Duration span) {
        if (span.isNegative()) {
            throw new IllegalArgumentException("a time must not be negative, but is " + span);
        }
        return span;
    }

    private static List<WorkloadSelector> plus(List<WorkloadSelector> earlier, String selector) {
        return Stream.concat(earlier.stream(), Stream.of(WorkloadSelector.parse(selector)))
                .toList();
    }

    /**
     * Fails each part of the cluster in turn, always from the same start, and sees which workloads survive and whether
     * the scenario's checks hold. Where the load changes over time, each loss strikes when requests are highest.
     *
     * @param part {@code node}, {@code zone}, {@code group}, or the key of a node label, whose values are lost in turn
     * @throws BadInputException if the cluster has no such part
     */
    public Survival survive(String part) {
        return new LossRuns(cluster, seed, part, LossKind.FAILURE, options).run(threads, progress);
    }

    /**
     * As {@link #survive}, but the nodes are drained, as by
     * {@code kubectl drain --ignore-daemonsets --force --delete-emptydir-data}.
     */
    public Survival surviveDrain(String part) {
        return new LossRuns(cluster, seed, part, LossKind.DRAIN, options).run(threads, progress);
    }

    /**
     * As {@link #survive}, but each node group is upgraded: one node after another gets a replacement, is drained, and is deleted. The nodes of a NodePool drift, and Karpenter replaces them.
     */
    public Survival surviveUpgrade() {
        return new LossRuns(cluster, seed, "group", LossKind.UPGRADE, options).run(threads, progress);
    }

    /**
     * Counts how many more of a pod fit, with no pod preempted and no node added.
     *
     * @param workload holds one pod, or one workload with a pod template; its other objects are applied first
     * @throws BadInputException if it holds none or several
     */
    public Capacity capacity(Path workload) {
        return capacity(Manifests.read(workload), workload.toString());
    }

    /** As {@link #capacity(Path)}, for documents, which messages call by that name. */
    public Capacity capacity(List<Document> workload, String name) {
        Specimen specimen = Specimen.among(workload, name);
        return new Filling(Baseline.of(cluster, seed), specimen).run(Answers.head("Capacity", cluster, seed));
    }
}
