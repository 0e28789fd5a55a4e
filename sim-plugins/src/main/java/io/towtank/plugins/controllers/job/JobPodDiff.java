package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.plugins.controllers.workload.DeletionCandidate;
import io.towtank.plugins.controllers.workload.PodTemplate;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Computes the pods that a running Job must delete and create. */
final class JobPodDiff {
    private static final int MOST_IN_ONE_SYNC = 500;

    private final Sync sync;
    private final JobPods pods;
    private final FinishedPods finishedPods;
    private final int wanted;
    private boolean waits;

    JobPodDiff(Sync sync, JobPods pods, FinishedPods finishedPods) {
        this.sync = sync;
        this.pods = pods;
        this.finishedPods = finishedPods;
        int parallelism = sync.owner().spec().integer("parallelism", 1);
        if (sync.owner().spec().bool("suspend", false)) {
            wanted = 0;
        } else if (finishedPods.completions >= 0) {
            wanted = Math.max(0, Math.min(parallelism, finishedPods.completions - finishedPods.succeeded()));
        } else {
            // In a work queue, one success means that the queue is empty.
            wanted = finishedPods.succeeded() > 0 ? pods.active.size() : parallelism;
        }
    }

    /** Returns the pods to delete: first those without a valid index, then the least advanced. */
    List<Pod> excess() {
        List<Pod> excess = new ArrayList<>();
        BitSet taken = pods.activeIndexes.taken;
        boolean hasInvalidIndex = finishedPods.indexed
                && (taken.cardinality() != pods.active.size() || taken.length() > finishedPods.completions);
        if (!hasInvalidIndex && pods.active.size() <= wanted) {
            return excess;
        }
        List<DeletionCandidate> ranked = new ArrayList<>();
        pods.active.values().forEach(pod -> ranked.add(DeletionCandidate.plain(pod)));
        ranked.sort(DeletionCandidate.plainOrder().reversed());
        Set<Integer> seen = new HashSet<>();
        List<Pod> kept = new ArrayList<>();
        for (DeletionCandidate victim : ranked) {
            int index = Jobs.number(victim.pod(), Jobs.INDEX);
            boolean fits = !finishedPods.indexed || (index >= 0 && index < finishedPods.completions && seen.add(index));
            (fits ? kept : excess).add(victim.pod());
        }
        while (kept.size() > wanted) {
            excess.add(kept.remove(kept.size() - 1));
        }
        return excess.subList(0, Math.min(excess.size(), MOST_IN_ONE_SYNC));
    }

    /** The pods to create now. It asks for a sync when a back-off ends. */
    List<Pod> missing() {
        int terminating = finishedPods.waitsForTerminating() ? pods.terminating : 0;
        int count = Math.min(MOST_IN_ONE_SYNC, wanted - pods.active.size() - terminating);
        if (count <= 0 || (!finishedPods.limitsEachIndex() && mustWait(finishedPods.retries.dueAt()))) {
            return List.of();
        }
        Pod model = Jobs.tracked(PodTemplate.of(sync.owner()).podOf(sync.owner()));
        if (!finishedPods.indexed) {
            return Collections.nCopies(count, model);
        }
        BitSet taken = (BitSet) finishedPods.completedIndexes.clone();
        taken.or(finishedPods.failedIndexes);
        taken.or(pods.activeIndexes.taken);
        if (terminating > 0) {
            taken.or(pods.terminatingIndexes.taken);
        }
        List<Pod> missing = new ArrayList<>();
        for (int index = taken.nextClearBit(0);
                index < finishedPods.completions && count-- > 0;
                index = taken.nextClearBit(index + 1)) {
            if (!mustWait(finishedPods.retriesOf(index).dueAt())) {
                missing.add(numbered(model, index));
            }
        }
        return missing;
    }

    /** Whether a back-off kept a pod out of {@link #missing}. */
    boolean waits() {
        return waits;
    }

    private boolean mustWait(long until) {
        if (until <= sync.now()) {
            return false;
        }
        waits = true;
        sync.againAt(Math.max(until, sync.now() + JobController.BATCH_PERIOD));
        return true;
    }

    private Pod numbered(Pod model, int index) {
        String job = sync.owner().name();
        String number = Integer.toString(index);
        String prefix = job.substring(0, Math.min(job.length(), 56 - number.length())) + "-" + number + "-";
        Meta meta = model.meta()
                .withGenerateName(prefix)
                .withAnnotation(Jobs.INDEX, number)
                .withLabels(model.labels().with(Jobs.INDEX, number));
        if (finishedPods.limitsEachIndex()) {
            BackoffRecord.OfIndex failures = finishedPods.retriesOf(index);
            meta = meta.withAnnotation(BackoffRecord.COUNT, Integer.toString(failures.counted()))
                    .withAnnotation(
                            BackoffRecord.IGNORED,
                            failures.ignored() == 0 ? null : Integer.toString(failures.ignored()));
        }
        return model.withMeta(meta).withSpec(model.specFields().with("hostname", job + "-" + number));
    }
}
