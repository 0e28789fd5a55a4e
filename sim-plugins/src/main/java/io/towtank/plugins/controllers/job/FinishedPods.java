package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How many of a Job's pods have succeeded and failed: those in its status, and those that have ended since. A pod is
 * first listed as uncounted, then loses its finalizer, and only then joins a number, so that none counts twice.
 */
final class FinishedPods {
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

    /** The Job's back-off, with the pods that have newly ended. */
    final BackoffRecord retries;

    /** For each index, the failed pod that keeps its finalizer, and so stays uncounted, until it has been replaced. */
    private final Map<Integer, Failure> awaitingReplacement = new TreeMap<>();

    private final Fields spec;
    private final Fields status;
    private final Set<String> successes;
    private final Set<String> failures;

    private record Failure(Pod pod, BackoffRecord.OfIndex soFar) {}

    FinishedPods(Unstructured job, JobPods pods) {
        spec = job.spec();
        status = job.status();
        indexed = "Indexed".equals(spec.get("completionMode"));
        completions = spec.integer("completions", -1);
        completedIndexes = CompletionIndexes.parse(status.string("completedIndexes", ""), completions);
        failedIndexes = CompletionIndexes.parse(status.string("failedIndexes", ""), completions);
        successes = new LinkedHashSet<>(status.object("uncountedTerminatedPods").strings("succeeded"));
        failures = new LinkedHashSet<>(status.object("uncountedTerminatedPods").strings("failed"));
        List<Pod> succeeded = new ArrayList<>();
        List<Pod> failed = new ArrayList<>();
        for (Pod pod : pods.ended.values()) {
            if (isAwaited(pod)) {
                continue;
            }
            settled.add(pod);
            if (isListed(pod)) {
                continue;
            }
            if (pod.phase() == Phase.SUCCEEDED) {
                succeeded.add(pod);
                addSuccess(pod);
            } else {
                failed.add(pod);
                addFailure(pod);
            }
        }
        retries = pods.retries.with(succeeded, failed);
        failedIndexes.andNot(completedIndexes);
        awaitingReplacement
                .keySet()
                .removeIf(index ->
                        completedIndexes.get(index) || failedIndexes.get(index) || pods.activeIndexes.taken.get(index));
    }

    /**
     * Counts the unfinished pods of a Job that is decided or is being deleted. With {@code asFailures} they count as
     * failed however they end, which fails no index.
     */
    void settleAll(JobPods pods, boolean asFailures) {
        List<Pod> rest = Stream.concat(
                        pods.active.values().stream().filter(Jobs::isTracked),
                        pods.ended.values().stream().filter(this::isAwaited))
                .toList();
        settled.addAll(rest);
        for (Pod pod : rest) {
            if (asFailures && isCountable(pod) && !verdictOn(pod).action().equals("Ignore")) {
                failures.add(pod.uid());
            }
        }
    }

    /** Leaves the last failed pod of each unfinished index for a later sync, as a Job that goes on does. */
    void holdUnreplaced() {
        Set<String> held = new HashSet<>();
        awaitingReplacement.values().forEach(failure -> held.add(failure.pod().uid()));
        settled.removeIf(pod -> held.contains(pod.uid()));
        failures.removeAll(held);
    }

    BackoffRecord.OfIndex retriesOf(int index) {
        Failure last = awaitingReplacement.get(index);
        return last == null ? BackoffRecord.OfIndex.NONE : last.soFar();
    }

    private boolean isAwaited(Pod ended) {
        return !ended.isFinished() && waitsForTerminating();
    }

    private boolean isListed(Pod pod) {
        return successes.contains(pod.uid()) || failures.contains(pod.uid());
    }

    private boolean isCountable(Pod pod) {
        int index = Jobs.number(pod, Jobs.INDEX);
        return !indexed || (index >= 0 && index < completions);
    }

    private FailurePolicy.Verdict verdictOn(Pod pod) {
        return FailurePolicy.judge(spec.object("podFailurePolicy"), pod);
    }

    /** Whether a terminating pod is neither failed nor replaced until it has stopped. */
    boolean waitsForTerminating() {
        return "Failed".equals(spec.get("podReplacementPolicy")) || spec.has("podFailurePolicy");
    }

    boolean limitsEachIndex() {
        return indexed && spec.has("backoffLimitPerIndex");
    }

    private void addSuccess(Pod pod) {
        if (!indexed) {
            successes.add(pod.uid());
        } else if (isCountable(pod)) {
            completedIndexes.set(Jobs.number(pod, Jobs.INDEX));
        }
    }

    private void addFailure(Pod pod) {
        if (!isCountable(pod)) {
            return;
        }
        FailurePolicy.Verdict verdict = verdictOn(pod);
        boolean ignored = verdict.action().equals("Ignore");
        if (!ignored) {
            failures.add(pod.uid());
        }
        if (fatal == null && verdict.action().equals("FailJob")) {
            fatal = verdict.message();
        }
        if (limitsEachIndex()) {
            int index = Jobs.number(pod, Jobs.INDEX);
            BackoffRecord.OfIndex soFar = BackoffRecord.OfIndex.after(pod, ignored);
            awaitingReplacement.merge(
                    index, new Failure(pod, soFar), (other, own) -> soFar.follows(other.soFar()) ? own : other);
            if (soFar.counted() > spec.integer("backoffLimitPerIndex", 0)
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

    /** Returns the status to write before the finalizers are removed. */
    Fields listedIn(Fields other) {
        Fields uncounted = Fields.EMPTY.withUnlessZero("succeeded", successes).withUnlessZero("failed", failures);
        Fields listed = other.with("uncountedTerminatedPods", uncounted);
        return !indexed
                ? listed
                : listed.withUnlessZero("succeeded", succeeded())
                        .withUnlessZero("completedIndexes", CompletionIndexes.format(completedIndexes))
                        .with("failedIndexes", limitsEachIndex() ? CompletionIndexes.format(failedIndexes) : null);
    }

    /** Returns the status to write after the finalizers are removed. */
    Fields countedIn(Fields listed) {
        return listed.with("uncountedTerminatedPods", Fields.EMPTY)
                .withUnlessZero("succeeded", succeeded())
                .withUnlessZero("failed", failed());
    }
}
