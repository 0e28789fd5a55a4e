package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.each;
import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Edits.present;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.notNegative;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.requiredOneOf;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

final class Jobs extends KindRules<Unstructured> {
    private static final String JOB_UID = "batch.kubernetes.io/controller-uid";
    private static final String PER_INDEX = "backoffLimitPerIndex";
    private static final FieldPath LABELS = new FieldPath("template.metadata.labels");

    Jobs() {
        super(Kind.JOB);
        addSubresources("status");
        addCategory("all");
        addImmutable("spec.selector", "spec.completionMode");
        addSelectableFields("status.successful");
    }

    @Override
    public Unstructured withDefaults(Unstructured job) {
        Fields spec = job.body().object("spec", given -> withSelector(defaultSpec(ZeroValues.dropped(given)), job));
        Unstructured result = job.withSpec(spec);
        return job.labels().isEmpty()
                ? result.withMeta(job.meta().withLabels(Labels.of(Templates.labels(spec))))
                : result;
    }

    private static Fields defaultSpec(Fields given) {
        Fields spec = Templates.withDefaults(given.has("parallelism") ? given : given.withDefault("completions", 1))
                .withDefault("parallelism", 1)
                .withDefault("backoffLimit", given.has(PER_INDEX) ? Integer.MAX_VALUE : 6);
        spec = fill(spec, Fields.of("completionMode", "NonIndexed", "suspend", false, "manualSelector", false));
        spec = fill(
                spec,
                Fields.of("podReplacementPolicy", spec.has("podFailurePolicy") ? "Failed" : "TerminatingOrFailed"));
        UnaryOperator<Fields> rule =
                old -> each(old, "onPodConditions", pattern -> pattern.withDefault("status", "True"));
        return present(spec, "podFailurePolicy", policy -> each(policy, "rules", rule));
    }

    private static Fields withSelector(Fields spec, Unstructured job) {
        if (spec.bool("manualSelector", false) || spec.has("selector")) {
            return spec;
        }
        Fields generated = Fields.of(JOB_UID, job.uid(), "batch.kubernetes.io/job-name", job.name())
                .with("controller-uid", job.uid())
                .with("job-name", job.name());
        Fields selected = spec.with("selector", Fields.of("matchLabels", Fields.of(JOB_UID, job.uid())));
        return LABELS.with(selected, fill(Templates.labels(spec), generated));
    }

    @Override
    public void validate(Unstructured job) {
        inside(job.body(), "spec", Jobs::validateSpec);
        long completions = job.spec().number("completions", 0);
        if (completions > 0 && job.spec().string("completionMode", "").equals("Indexed")) {
            String lastHostname = job.name() + "-" + (completions - 1);
            try {
                NameRules.label("", lastHostname);
            } catch (BadInputException noLabel) {
                throw invalid(
                        "metadata.name",
                        job.name(),
                        "will not able to create pod with invalid DNS label: " + lastHostname);
            }
        }
    }

    static void validateSpec(Fields spec) {
        Templates.validateCount(spec, "parallelism");
        notNegative(spec, "completions", "backoffLimit", "activeDeadlineSeconds", "ttlSecondsAfterFinished");
        notNegative(spec, PER_INDEX, "maxFailedIndexes");
        indexes(spec);
        oneOf(spec, "podReplacementPolicy", "Failed", "TerminatingOrFailed");
        String restartPolicy = spec.object("template").object("spec").string("restartPolicy", "");
        if (restartPolicy.equals("Always")) {
            throw required("template.spec.restartPolicy", "valid values: \"OnFailure\", \"Never\"");
        }
        Templates.validate(spec, "OnFailure", "Never");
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

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        super.validateUpdate(before, after);
        // A Job that has yet to start may be sent to other nodes, and an indexed one may be resized.
        if (!before.spec().bool("suspend", false) || before.status().has("startTime")) {
            Validation.immutable(before.body(), after.body(), new FieldPath("spec.template"));
        }
        if (!after.spec().string("completionMode", "").equals("Indexed")) {
            Validation.immutable(before.body(), after.body(), new FieldPath("spec.completions"));
        }
    }

    /** Counts that are stored already may stay as they are. */
    @Override
    public void validateStatusAndMetadata(Unstructured before, Unstructured after) {
        long ready = after.status().number("ready", 0);
        long active = after.status().number("active", 0);
        if (ready > active
                && (ready != before.status().number("ready", 0)
                        || active != before.status().number("active", 0))) {
            throw invalid("status.ready", ready, "cannot set more ready pods than active");
        }
    }

    @Override
    public String fieldValue(Unstructured job, String field) {
        return Long.toString(job.status().number("succeeded", 0));
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.of(
                        "Status",
                        row -> Stream.of("Complete", "Failed", "Suspended", "FailureTarget", "SuccessCriteriaMet")
                                .filter(((Unstructured) row.object()).conditions()::isTrue)
                                .findFirst()
                                .orElse(row.object().isTerminating() ? "Terminating" : "Running")),
                Column.of("Completions", row -> {
                    long parallel = row.number("spec.parallelism");
                    String wanted = row.text("spec.completions", parallel > 1 ? "1 of " + parallel : "1");
                    return row.number("status.succeeded") + "/" + wanted;
                }),
                Column.of("Duration", row -> {
                    long start = row.time("status.startTime");
                    long end = row.time("status.completionTime");
                    return start == Times.NEVER ? "" : Columns.age(start, end == Times.NEVER ? row.now() : end);
                }),
                Column.AGE,
                Templates.containers(),
                Templates.images(),
                Templates.selector());
    }
}
