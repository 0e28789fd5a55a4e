package io.towtank.scenarios.whatif;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.internal.support.Parallel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleConsumer;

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

    private WhatIf(Scenario cluster, long seed, int threads, DoubleConsumer progress) {
        this.cluster = cluster;
        this.seed = seed;
        this.threads = threads;
        this.progress = progress;
    }

    /** Nothing is played before a question is put. The scenario's checks have no say in any answer. */
    public static WhatIf of(Scenario cluster) {
        return new WhatIf(cluster, cluster.seed(), 0, share -> {});
    }

    /** The default is the scenario's own. */
    public WhatIf withSeed(long value) {
        return new WhatIf(cluster, value, threads, progress);
    }

    /** How many losses are played at once. The default is one for each core, or as many as the heap holds. */
    public WhatIf withThreads(int count) {
        return new WhatIf(cluster, seed, Parallel.requireThreads(count), progress);
    }

    /** Tells the listener, on the caller's thread and after each loss, the share that is done. */
    public WhatIf withProgress(DoubleConsumer listener) {
        return new WhatIf(cluster, seed, threads, listener);
    }

    /**
     * Fails each part of the cluster in turn, always from the same start, and sees which workloads come back.
     *
     * @param part {@code node}, {@code zone}, {@code group}, or the key of a node label, whose values are lost in turn
     * @throws BadInputException if the cluster has no such part
     */
    public Survival survive(String part) {
        return new Outages(cluster, seed, part, false).run(threads, progress);
    }

    /**
     * As {@link #survive}, but the nodes are drained, as by
     * {@code kubectl drain --ignore-daemonsets --force --delete-emptydir-data}.
     */
    public Survival surviveDrain(String part) {
        return new Outages(cluster, seed, part, true).run(threads, progress);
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
