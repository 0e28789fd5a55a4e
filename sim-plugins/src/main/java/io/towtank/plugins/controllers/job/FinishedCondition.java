package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether a Job has succeeded or failed. The Job finishes later, when none of its pods runs any more. */
final class FinishedCondition {
    static final String SUCCESS = "SuccessCriteriaMet";
    static final String FAILURE = "FailureTarget";

    private FinishedCondition() {}

    /**
     * Returns the condition that decides the Job's outcome, if any. The deadline is {@link Times#NEVER} if the Job has
     * none.
     */
    static @Nullable Condition of(Unstructured job, JobPods pods, FinishedPods finishedPods, long deadline, long now) {
        for (String type : List.of(SUCCESS, FAILURE)) {
            if (job.conditions().isTrue(type)) {
                return job.conditions().get(type);
            }
        }
        Fields spec = job.spec();
        int limit = spec.integer("backoffLimit", 6);
        boolean restartsInPlace =
                "OnFailure".equals(spec.object("template").object("spec").get("restartPolicy"));
        int failedIndexes = finishedPods.failedIndexes.cardinality();
        if (finishedPods.fatal != null) {
            return condition(FAILURE, true, "PodFailurePolicy", finishedPods.fatal, now);
        } else if (finishedPods.failed() > limit || (restartsInPlace && pods.restarts >= Math.max(1, limit))) {
            return condition(FAILURE, true, "BackoffLimitExceeded", "Job has reached the specified backoff limit", now);
        } else if (deadline != Times.NEVER && now >= deadline) {
            return condition(FAILURE, true, "DeadlineExceeded", "Job was active longer than specified deadline", now);
        } else if (failedIndexes > spec.integer("maxFailedIndexes", Integer.MAX_VALUE)) {
            String message = "Job has exceeded the specified maximal number of failed indexes";
            return condition(FAILURE, true, "MaxFailedIndexesExceeded", message, now);
        } else if (failedIndexes > 0 && failedIndexes + finishedPods.succeeded() >= finishedPods.completions) {
            return condition(FAILURE, true, "FailedIndexes", "Job has failed indexes", now);
        }
        int rule = matchingRule(spec.object("successPolicy").objects("rules"), finishedPods);
        if (rule >= 0) {
            return condition(SUCCESS, true, "SuccessPolicy", "Matched rules at index " + rule, now);
        }
        boolean enough = finishedPods.succeeded() >= (finishedPods.completions < 0 ? 1 : finishedPods.completions);
        return enough && pods.active.isEmpty()
                ? condition(SUCCESS, true, "CompletionsReached", "Reached expected number of succeeded pods", now)
                : null;
    }

    static Condition condition(String type, boolean status, String reason, String message, long now) {
        return Condition.of(type, status, reason, message, now).withTime("lastProbeTime", now);
    }

    private static int matchingRule(List<Fields> rules, FinishedPods finishedPods) {
        for (int i = 0; i < rules.size(); i++) {
            String listed = rules.get(i).string("succeededIndexes", "0-" + finishedPods.completions);
            BitSet indexes = CompletionIndexes.parse(listed, finishedPods.completions);
            int needed = rules.get(i).integer("succeededCount", indexes.cardinality());
            indexes.and(finishedPods.completedIndexes);
            if (indexes.cardinality() >= Math.max(1, needed)) {
                return i;
            }
        }
        return -1;
    }
}
