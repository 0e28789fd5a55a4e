package io.towtank.core.api.store;

import static io.towtank.core.api.store.Edits.each;
import static io.towtank.core.api.store.Edits.fill;
import static io.towtank.core.api.store.Edits.present;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** The defaults of the kinds that make or scale pods. */
final class WorkloadDefaults {
    private static final String ROLLING_UPDATE = "RollingUpdate";
    private static final String JOB_UID = "batch.kubernetes.io/controller-uid";

    private record Template(Fields fields) {}

    private WorkloadDefaults() {}

    static Fields deployment(Fields spec) {
        return fill(
                        template(spec),
                        Fields.of("replicas", 1, "revisionHistoryLimit", 10, "progressDeadlineSeconds", 600))
                .edit("strategy", strategy -> rolling(strategy, Fields.of("maxUnavailable", "25%", "maxSurge", "25%")));
    }

    static Fields replicaSet(Fields spec) {
        return template(spec).withDefault("replicas", 1);
    }

    static Fields replicationController(Fields spec) {
        return replicaSet(spec).withDefault("selector", templateLabels(spec));
    }

    static Fields daemonSet(Fields spec) {
        return template(spec)
                .withDefault("revisionHistoryLimit", 10)
                .edit("updateStrategy", strategy -> rolling(strategy, Fields.of("maxUnavailable", 1, "maxSurge", 0)));
    }

    static Fields statefulSet(Fields given) {
        Fields spec = fill(
                template(given),
                Fields.of("replicas", 1, "podManagementPolicy", "OrderedReady", "revisionHistoryLimit", 10));
        // Unlike the other kinds, it gains no rollingUpdate when the type alone is given.
        return each(spec, "volumeClaimTemplates", claim -> claim.edit("spec", PodDefaults::claimSpec))
                .edit(
                        "updateStrategy",
                        strategy -> strategy.has("type") && !strategy.has("rollingUpdate")
                                ? strategy
                                : rolling(strategy, Fields.of("partition", 0)))
                .edit(
                        "persistentVolumeClaimRetentionPolicy",
                        policy -> fill(policy, Fields.of("whenDeleted", "Retain", "whenScaled", "Retain")));
    }

    static Fields cronJob(Fields spec) {
        Fields defaults = Fields.of(
                "concurrencyPolicy",
                "Allow",
                "suspend",
                false,
                "successfulJobsHistoryLimit",
                3,
                "failedJobsHistoryLimit",
                1);
        return present(fill(spec, defaults), "jobTemplate", job -> present(job, "spec", WorkloadDefaults::template));
    }

    static Unstructured job(Unstructured job) {
        Fields spec = job.body().object("spec", given -> withSelector(jobSpec(ZeroValues.dropped(given)), job));
        Unstructured result = job.withSpec(spec);
        return job.labels().isEmpty()
                ? result.withMeta(job.meta().withLabels(Labels.of(templateLabels(spec))))
                : result;
    }

    private static Fields jobSpec(Fields given) {
        Fields spec = given.has("parallelism") ? given : given.withDefault("completions", 1);
        spec = fill(
                template(spec),
                Fields.of(
                        "parallelism",
                        1,
                        "backoffLimit",
                        spec.has("backoffLimitPerIndex") ? Integer.MAX_VALUE : 6,
                        "completionMode",
                        "NonIndexed",
                        "suspend",
                        false,
                        "manualSelector",
                        false,
                        "podReplacementPolicy",
                        spec.has("podFailurePolicy") ? "Failed" : "TerminatingOrFailed"));
        return present(
                spec,
                "podFailurePolicy",
                policy -> each(
                        policy,
                        "rules",
                        rule -> each(rule, "onPodConditions", pattern -> pattern.withDefault("status", "True"))));
    }

    private static Fields withSelector(Fields spec, Unstructured job) {
        if (spec.bool("manualSelector", false) || spec.has("selector")) {
            return spec;
        }
        Fields generated = Fields.of(
                JOB_UID,
                job.uid(),
                "batch.kubernetes.io/job-name",
                job.name(),
                "controller-uid",
                job.uid(),
                "job-name",
                job.name());
        return spec.with("selector", Fields.of("matchLabels", Fields.of(JOB_UID, job.uid())))
                .edit(
                        "template",
                        template -> template.edit(
                                "metadata", metadata -> metadata.edit("labels", labels -> fill(labels, generated))));
    }

    /** Also turns the spec of {@code autoscaling/v1} into that of {@code v2}. */
    static Fields autoscaler(Fields given) {
        String oldTarget = "targetCPUUtilizationPercentage";
        Fields spec = given.without(oldTarget).withDefault("minReplicas", 1);
        if (given.has(oldTarget) || spec.list("metrics").isEmpty()) {
            Fields target = Fields.of("type", "Utilization", "averageUtilization", given.number(oldTarget, 80));
            spec = spec.with(
                    "metrics",
                    List.of(Fields.of("type", "Resource", "resource", Fields.of("name", "cpu", "target", target))));
        }
        Fields doubling = Fields.of("type", "Percent", "value", 100, "periodSeconds", 15);
        Fields up = Fields.of(
                "stabilizationWindowSeconds",
                0,
                "selectPolicy",
                "Max",
                "policies",
                List.of(Fields.of("type", "Pods", "value", 4, "periodSeconds", 15), doubling));
        Fields down = Fields.of("selectPolicy", "Max", "policies", List.of(doubling));
        return present(
                spec,
                "behavior",
                behavior -> behavior.edit("scaleUp", rules -> fill(rules, up))
                        .edit("scaleDown", rules -> fill(rules, down)));
    }

    private static Fields rolling(Fields given, Fields defaults) {
        Fields strategy = fill(given, Fields.of("type", ROLLING_UPDATE));
        return ROLLING_UPDATE.equals(strategy.get("type"))
                ? strategy.edit("rollingUpdate", update -> fill(update, defaults))
                : strategy;
    }

    /** Scaling changes a spec but not its template, which is therefore defaulted once. */
    private static Fields template(Fields spec) {
        return present(
                spec,
                "template",
                template -> template.decoded(
                                Template.class,
                                fields -> new Template(present(fields, "metadata", ZeroValues::dropped)
                                        .edit("spec", PodDefaults::ofTemplate)))
                        .fields());
    }

    static Fields templateLabels(Fields spec) {
        return spec.object("template").object("metadata").object("labels");
    }
}
