package io.towtank.plugins.controllers.internal.job;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How many of a Job's pods have succeeded and failed: those in its status, and those that have ended since. A pod is
 * first listed as uncounted, then loses its finalizer, and only then joins a number, so that none counts twice.
 */
final class Tally {
    /** The pods whose finalizer this sync removes. */
    final List<Pod> settled = new ArrayList<>();

    final BitSet completedIndexes;
    final BitSet failedIndexes;
    final boolean indexed;

    /** -1 if the Job has no fixed number. */
    final int completions;

    /** Why the failure policy fails the Job, if it does. */
    @Nullable
    String fatal;

    private final Fields spec;
    private final Fields status;
    private final Set<String> successes;
    private final Set<String> failures;

    Tally(Unstructured job, JobPods pods) {
        spec = job.spec();
        status = job.status();
        indexed = "Indexed".equals(spec.get("completionMode"));
        completions = spec.integer("completions", -1);
        completedIndexes = Indexes.parse(status.string("completedIndexes", ""), completions);
        failedIndexes = Indexes.parse(status.string("failedIndexes", ""), completions);
        successes = new LinkedHashSet<>(status.object("uncountedTerminatedPods").strings("succeeded"));
        failures = new LinkedHashSet<>(status.object("uncountedTerminatedPods").strings("failed"));
        boolean won = job.conditions().isTrue(Outcome.SUCCESS);
        boolean decided = won || job.conditions().isTrue(Outcome.FAILURE) || job.isTerminating();
        List<Pod> succeeded = new ArrayList<>();
        List<Pod> failed = new ArrayList<>();
        for (Pod pod : pods.ended.values()) {
            if (!pod.isFinished() && waitsForTerminating() && !decided) {
                continue;
            }
            settled.add(pod);
            if (successes.contains(pod.uid()) || failures.contains(pod.uid())) {
                continue;
            }
            if (pod.phase() == Phase.SUCCEEDED) {
                succeeded.add(pod);
                addSuccess(pod);
            } else if (!won) {
                failed.add(pod);
                addFailure(pod, pods.retries);
            }
        }
        pods.retries.note(succeeded, failed);
        failedIndexes.andNot(completedIndexes);
    }

    /** Whether a terminating pod is neither failed nor replaced until it has stopped. */
    boolean waitsForTerminating() {
        return "Failed".equals(spec.get("podReplacementPolicy")) || spec.has("podFailurePolicy");
    }

    boolean limitsEachIndex() {
        return indexed && spec.has("backoffLimitPerIndex");
    }

    private void addSuccess(Pod pod) {
        int index = Jobs.number(pod, Jobs.INDEX);
        if (!indexed) {
            successes.add(pod.uid());
        } else if (index >= 0 && index < completions) {
            completedIndexes.set(index);
        }
    }

    private void addFailure(Pod pod, Retries retries) {
        int index = Jobs.number(pod, Jobs.INDEX);
        if (indexed && (index < 0 || index >= completions)) {
            return;
        }
        FailurePolicy.Verdict verdict = FailurePolicy.judge(spec.object("podFailurePolicy"), pod);
        boolean ignored = verdict.action().equals("Ignore");
        if (!ignored) {
            failures.add(pod.uid());
        }
        if (fatal == null && verdict.action().equals("FailJob")) {
            fatal = verdict.message();
        }
        if (limitsEachIndex()) {
            int count = retries.noteFailure(index, pod, ignored).counted();
            if (count > spec.integer("backoffLimitPerIndex", 0)
                    || verdict.action().equals("FailIndex")) {
                failedIndexes.set(index);
            }
        }
    }

    int succeeded() {
        return indexed ? completedIndexes.cardinality() : status.integer("succeeded", 0) + successes.size();
    }

    int failed() {
        return status.integer("failed", 0) + failures.size();
    }

    /** That status as it is written before the finalizers go. */
    Fields listedIn(Fields other) {
        Fields uncounted = Fields.EMPTY.withUnlessZero("succeeded", successes).withUnlessZero("failed", failures);
        Fields listed = other.with("uncountedTerminatedPods", uncounted);
        return !indexed
                ? listed
                : listed.withUnlessZero("succeeded", succeeded())
                        .withUnlessZero("completedIndexes", Indexes.format(completedIndexes))
                        .with("failedIndexes", limitsEachIndex() ? Indexes.format(failedIndexes) : null);
    }

    /** That status as it is written once they have gone. */
    Fields countedIn(Fields listed) {
        return listed.with("uncountedTerminatedPods", Fields.EMPTY)
                .withUnlessZero("succeeded", succeeded())
                .withUnlessZero("failed", failed());
    }
}
