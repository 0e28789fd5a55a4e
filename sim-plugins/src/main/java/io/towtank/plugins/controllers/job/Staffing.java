package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.plugins.controllers.workload.PodTemplate;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.Victim;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Computes the pods that a running Job must delete and create. */
final class Staffing {
    private static final int MOST_IN_ONE_SYNC = 500;

    private final Sync sync;
    private final JobPods pods;
    private final Tally tally;
    private final int wanted;
    private boolean waits;

    Staffing(Sync sync, JobPods pods, Tally tally) {
        this.sync = sync;
        this.pods = pods;
        this.tally = tally;
        int parallelism = sync.owner().spec().integer("parallelism", 1);
        if (sync.owner().spec().bool("suspend", false)) {
            wanted = 0;
        } else if (tally.completions >= 0) {
            wanted = Math.max(0, Math.min(parallelism, tally.completions - tally.succeeded()));
        } else {
            // In a work queue, one success means that the queue is empty.
            wanted = tally.succeeded() > 0 ? pods.active.size() : parallelism;
        }
    }

    /**
     * Returns the pods to delete: first those without a valid index, and then those that have made the least progress.
     */
    List<Pod> surplus() {
        List<Pod> surplus = new ArrayList<>();
        BitSet taken = pods.activeIndexes.taken;
        boolean misnumbered =
                tally.indexed && (taken.cardinality() != pods.active.size() || taken.length() > tally.completions);
        if (!misnumbered && pods.active.size() <= wanted) {
            return surplus;
        }
        List<Victim> ranked = new ArrayList<>();
        pods.active.values().forEach(pod -> ranked.add(Victim.plain(pod)));
        ranked.sort(Victim.plainOrder().reversed());
        Set<Integer> seen = new HashSet<>();
        List<Pod> kept = new ArrayList<>();
        for (Victim victim : ranked) {
            int index = Jobs.number(victim.pod(), Jobs.INDEX);
            boolean fits = !tally.indexed || (index >= 0 && index < tally.completions && seen.add(index));
            (fits ? kept : surplus).add(victim.pod());
        }
        while (kept.size() > wanted) {
            surplus.add(kept.remove(kept.size() - 1));
        }
        return surplus.subList(0, Math.min(surplus.size(), MOST_IN_ONE_SYNC));
    }

    /** The pods to create now. It asks for a sync when a back-off ends. */
    List<Pod> lacking() {
        int terminating = tally.waitsForTerminating() ? pods.terminating : 0;
        int count = Math.min(MOST_IN_ONE_SYNC, wanted - pods.active.size() - terminating);
        if (count <= 0 || (!tally.limitsEachIndex() && mustWait(tally.retries.dueAt()))) {
            return List.of();
        }
        Pod model = Jobs.tracked(PodTemplate.of(sync.owner()).podOf(sync.owner()));
        if (!tally.indexed) {
            return Collections.nCopies(count, model);
        }
        BitSet taken = (BitSet) tally.completedIndexes.clone();
        taken.or(tally.failedIndexes);
        taken.or(pods.activeIndexes.taken);
        if (terminating > 0) {
            taken.or(pods.terminatingIndexes.taken);
        }
        List<Pod> lacking = new ArrayList<>();
        for (int index = taken.nextClearBit(0);
                index < tally.completions && count-- > 0;
                index = taken.nextClearBit(index + 1)) {
            if (!mustWait(tally.retriesOf(index).dueAt())) {
                lacking.add(numbered(model, index));
            }
        }
        return lacking;
    }

    /** Whether a back-off kept a pod out of {@link #lacking}. */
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
        if (tally.limitsEachIndex()) {
            Retries.OfIndex failures = tally.retriesOf(index);
            meta = meta.withAnnotation(Retries.COUNT, Integer.toString(failures.counted()))
                    .withAnnotation(
                            Retries.IGNORED, failures.ignored() == 0 ? null : Integer.toString(failures.ignored()));
        }
        return model.withMeta(meta).withSpec(model.specFields().with("hostname", job + "-" + number));
    }
}
