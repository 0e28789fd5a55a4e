package io.towtank.core.api.store;

import static io.towtank.core.api.store.Rules.forEach;
import static io.towtank.core.api.store.Rules.inside;
import static io.towtank.core.api.store.Rules.invalid;
import static io.towtank.core.api.store.Rules.notNegative;
import static io.towtank.core.api.store.Rules.oneOf;
import static io.towtank.core.api.store.Rules.required;
import static io.towtank.core.api.store.Rules.requiredOneOf;

import io.towtank.core.model.Fields;
import io.towtank.core.model.PodSpec;
import java.util.List;

/** Validates the specs of Jobs and CronJobs, after their defaults. */
final class JobRules {
    private static final int CRON_FIELDS = 5;
    private static final String PER_INDEX = "backoffLimitPerIndex";

    private JobRules() {}

    static void job(Fields spec) {
        WorkloadRules.replicas(spec, "parallelism");
        notNegative(
                spec,
                "completions",
                "backoffLimit",
                "activeDeadlineSeconds",
                "ttlSecondsAfterFinished",
                PER_INDEX,
                "maxFailedIndexes");
        indexes(spec);
        oneOf(spec, "podReplacementPolicy", "Failed", "TerminatingOrFailed");
        String restartPolicy = spec.object("template").object("spec").string("restartPolicy", "");
        if (restartPolicy.equals("Always")) {
            throw required("template.spec.restartPolicy", "valid values: \"OnFailure\", \"Never\"");
        }
        WorkloadRules.template(spec, "OnFailure", "Never");
        if (spec.has("podFailurePolicy")) {
            if (!restartPolicy.equals("Never")) {
                throw invalid(
                        "template.spec.restartPolicy",
                        restartPolicy,
                        "only \"Never\" is supported when podFailurePolicy is specified");
            }
            oneOf(spec, "podReplacementPolicy", "Failed");
            inside(spec, "podFailurePolicy", policy -> forEach(policy, "rules", rule -> failureRule(rule, spec)));
        }
    }

    private static void indexes(Fields spec) {
        boolean indexed = oneOf(spec, "completionMode", "NonIndexed", "Indexed").equals("Indexed");
        if (indexed && !spec.has("completions") && spec.has("parallelism")) {
            throw required("completions", "when completion mode is Indexed");
        }
        for (String key : List.of(PER_INDEX, "maxFailedIndexes", "successPolicy")) {
            if (!indexed && spec.has(key)) {
                throw invalid(key, spec.get(key), "requires indexed completion mode");
            }
        }
        if (spec.has("maxFailedIndexes") && !spec.has(PER_INDEX)) {
            throw required(PER_INDEX, "when maxFailedIndexes is specified");
        }
    }

    private static void failureRule(Fields rule, Fields spec) {
        String action = requiredOneOf(rule, "action", "Count", "FailIndex", "FailJob", "Ignore");
        if (action.equals("FailIndex") && !spec.has(PER_INDEX)) {
            throw invalid("action", action, "requires the backoffLimitPerIndex to be set");
        }
        boolean byCode = rule.has("onExitCodes");
        if (byCode != rule.list("onPodConditions").isEmpty()) {
            throw invalid(
                    "",
                    rule,
                    byCode
                            ? "specifying both OnExitCodes and OnPodConditions is not supported"
                            : "specifying one of OnExitCodes and OnPodConditions is required");
        }
        inside(
                rule,
                "onExitCodes",
                codes -> exitCodes(codes, PodSpec.of(spec.object("template").object("spec"))));
    }

    private static void exitCodes(Fields codes, PodSpec pod) {
        boolean in = requiredOneOf(codes, "operator", "In", "NotIn").equals("In");
        String name = codes.string("containerName", "");
        if (!name.isEmpty()
                && pod.allContainers().stream()
                        .noneMatch(container -> container.name().equals(name))) {
            throw invalid(
                    "containerName", name, "must be one of the container or initContainer names in the pod template");
        }
        List<?> values = codes.list("values");
        if (values.isEmpty()) {
            throw invalid("values", values, "at least one value is required");
        }
        if (in && values.contains(0L)) {
            throw invalid("values[" + values.indexOf(0L) + "]", 0L, "must not be 0 for the In operator");
        }
    }

    static void cronJob(Fields spec) {
        String schedule = Rules.text(spec, "schedule").strip();
        int fields = schedule.split("\\s+", -1).length;
        if (!schedule.startsWith("@") && !schedule.contains("TZ=") && fields != CRON_FIELDS) {
            throw invalid("schedule", schedule, "expected exactly 5 fields, found " + fields + ": [" + schedule + "]");
        }
        oneOf(spec, "concurrencyPolicy", "Allow", "Forbid", "Replace");
        notNegative(spec, "startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit");
        Rules.under("jobTemplate.spec", () -> job(spec.object("jobTemplate").object("spec")));
    }

    /** Counts that are stored already may stay as they are. */
    static void statusChange(Fields before, Fields after) {
        long ready = after.number("ready", 0);
        long active = after.number("active", 0);
        if (ready > active && (ready != before.number("ready", 0) || active != before.number("active", 0))) {
            throw invalid("status.ready", ready, "cannot set more ready pods than active");
        }
    }
}
