package io.towtank.core.api.store;

import static io.towtank.core.api.store.Rules.amount;
import static io.towtank.core.api.store.Rules.forEach;
import static io.towtank.core.api.store.Rules.forbidden;
import static io.towtank.core.api.store.Rules.inside;
import static io.towtank.core.api.store.Rules.invalid;
import static io.towtank.core.api.store.Rules.notNegative;
import static io.towtank.core.api.store.Rules.oneOf;
import static io.towtank.core.api.store.Rules.required;
import static io.towtank.core.api.store.Rules.requiredOneOf;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import java.util.List;

/** Validates the specs of the kinds that keep, scale or guard pods, after their defaults. */
final class WorkloadRules {
    /** Towtank's own limit, over three times the pods that Kubernetes supports in one cluster. */
    private static final int MOST_REPLICAS = 500_000;

    private WorkloadRules() {}

    static void replicaSet(Fields spec) {
        replicas(spec, "replicas");
        notNegative(spec, "minReadySeconds", "revisionHistoryLimit");
        if (!spec.has("selector")) {
            throw required("selector", "");
        }
        if (spec.object("selector", Selector::of).isEverything()) {
            throw invalid("selector", spec.get("selector"), "empty selector is invalid");
        }
        template(spec, "Always");
        if (spec.object("template").object("spec").has("activeDeadlineSeconds")) {
            throw forbidden(
                    "template.spec.activeDeadlineSeconds", "activeDeadlineSeconds in ReplicaSet is not Supported");
        }
    }

    /** Its selector is a plain map of labels. */
    static void replicationController(Fields spec) {
        if (spec.object("selector").isEmpty()) {
            throw required("selector", "");
        }
        replicaSet(spec.with("selector", Fields.of("matchLabels", spec.object("selector"))));
    }

    static void deployment(Fields spec) {
        replicaSet(spec);
        if (spec.number("progressDeadlineSeconds", 0) <= spec.number("minReadySeconds", 0)) {
            throw invalid(
                    "progressDeadlineSeconds",
                    spec.get("progressDeadlineSeconds"),
                    "must be greater than minReadySeconds");
        }
        inside(spec, "strategy", strategy -> {
            if (oneOf(strategy, "type", "Recreate", "RollingUpdate").equals("Recreate")
                    && strategy.has("rollingUpdate")) {
                throw forbidden("rollingUpdate", "may not be specified when strategy `type` is 'Recreate'");
            }
            inside(strategy, "rollingUpdate", update -> {
                if (amount(update, "maxUnavailable", true) + amount(update, "maxSurge", false) == 0) {
                    throw invalid("maxUnavailable", update.get("maxUnavailable"), "may not be 0 when `maxSurge` is 0");
                }
            });
        });
    }

    static void daemonSet(Fields spec) {
        replicaSet(spec);
        inside(spec, "updateStrategy", strategy -> {
            if (oneOf(strategy, "type", "RollingUpdate", "OnDelete").equals("RollingUpdate")) {
                inside(strategy, "rollingUpdate", update -> {
                    boolean surges = amount(update, "maxSurge", true) > 0;
                    if (surges == (amount(update, "maxUnavailable", true) > 0)) {
                        throw surges
                                ? invalid(
                                        "maxSurge",
                                        update.get("maxSurge"),
                                        "may not be set when maxUnavailable is non-zero")
                                : required("maxUnavailable", "cannot be 0 when maxSurge is 0");
                    }
                });
            }
        });
    }

    static void statefulSet(Fields spec) {
        // Each claim template gives the pods a volume that the containers may mount.
        Fields withVolumes = spec.edit(
                "template",
                template -> template.edit("spec", given -> {
                    Fields pod = given;
                    for (Fields claim : spec.objects("volumeClaimTemplates")) {
                        String name = claim.object("metadata").string("name", "");
                        if (!name.isEmpty()
                                && pod.objects("volumes").stream().noneMatch(each -> name.equals(each.get("name")))) {
                            pod = Edits.including(pod, "volumes", Fields.of("name", name));
                        }
                    }
                    return pod;
                }));
        replicaSet(withVolumes);
        forEach(
                spec,
                "volumeClaimTemplates",
                claim -> Rules.under("spec", () -> VolumeRules.claim(claim.object("spec"))));
        oneOf(spec, "podManagementPolicy", "OrderedReady", "Parallel");
        inside(spec, "ordinals", ordinals -> notNegative(ordinals, "start"));
        inside(spec, "updateStrategy", strategy -> {
            if (oneOf(strategy, "type", "RollingUpdate", "OnDelete").equals("OnDelete")
                    && strategy.has("rollingUpdate")) {
                throw invalid(
                        "rollingUpdate",
                        strategy.get("rollingUpdate"),
                        "only allowed for updateStrategy 'RollingUpdate'");
            }
            inside(strategy, "rollingUpdate", update -> notNegative(update, "partition"));
        });
        inside(spec, "persistentVolumeClaimRetentionPolicy", policy -> {
            oneOf(policy, "whenDeleted", "Retain", "Delete");
            oneOf(policy, "whenScaled", "Retain", "Delete");
        });
    }

    static void autoscaler(Fields spec) {
        Rules.under(
                "scaleTargetRef",
                () -> List.of("kind", "name").forEach(key -> Rules.text(spec.object("scaleTargetRef"), key)));
        replicas(spec, "maxReplicas");
        if (spec.number("minReplicas", 1) < 1) {
            throw invalid("minReplicas", spec.get("minReplicas"), "must be greater than or equal to 1");
        }
        if (spec.number("maxReplicas", 0) < spec.number("minReplicas", 1)) {
            throw invalid(
                    "maxReplicas", spec.number("maxReplicas", 0), "must be greater than or equal to `minReplicas`");
        }
        forEach(spec, "metrics", metric -> {
            String type = requiredOneOf(metric, "type", "ContainerResource", "External", "Object", "Pods", "Resource");
            String source = Character.toLowerCase(type.charAt(0)) + type.substring(1);
            if (!metric.has(source)) {
                throw required(source, "must populate information for the given metric source");
            }
            Rules.under(source + ".target", () -> {
                Fields target = metric.object(source).object("target");
                requiredOneOf(target, "type", "Utilization", "Value", "AverageValue");
                Rules.between(target, "averageUtilization", 1, Integer.MAX_VALUE);
                if (!target.has("averageUtilization") && !target.has("averageValue") && !target.has("value")) {
                    throw required("averageUtilization", "must set either a target raw value or a target utilization");
                }
            });
        });
        inside(
                spec,
                "behavior",
                behavior -> List.of("scaleUp", "scaleDown")
                        .forEach(side -> inside(behavior, side, rules -> {
                            Rules.between(rules, "stabilizationWindowSeconds", 0, 3600);
                            oneOf(rules, "selectPolicy", "Disabled", "Max", "Min");
                            forEach(rules, "policies", policy -> {
                                requiredOneOf(policy, "type", "Percent", "Pods");
                                Rules.between(policy.withDefault("value", 0), "value", 1, Integer.MAX_VALUE);
                                Rules.between(policy.withDefault("periodSeconds", 0), "periodSeconds", 1, 1800);
                            });
                        })));
    }

    static void budget(Fields spec) {
        if (spec.has("minAvailable") && spec.has("maxUnavailable")) {
            throw invalid("", spec, "minAvailable and maxUnavailable cannot be both set");
        }
        amount(spec, "minAvailable", true);
        amount(spec, "maxUnavailable", true);
        inside(spec, "selector", NameRules::selector);
        oneOf(spec, "unhealthyPodEvictionPolicy", "AlwaysAllow", "IfHealthyBudget");
    }

    static void replicas(Fields spec, String key) {
        notNegative(spec, key);
        if (spec.number(key, 0) > MOST_REPLICAS) {
            throw invalid(key, spec.get(key), "is above Towtank's limit of " + MOST_REPLICAS);
        }
    }

    static void template(Fields spec, String... restartPolicies) {
        inside(spec, "selector", NameRules::selector);
        Rules.under("template", () -> {
            Fields template = spec.object("template");
            inside(template, "metadata", metadata -> {
                inside(metadata, "labels", NameRules::labels);
                inside(metadata, "annotations", NameRules::annotations);
            });
            Fields labels = WorkloadDefaults.templateLabels(spec);
            if (spec.has("selector") && !Selector.at(spec, "selector").matches(Labels.of(labels))) {
                throw invalid("metadata.labels", labels, "`selector` does not match template `labels`");
            }
            Rules.under("spec", () -> {
                PodRules.check(template.object("spec"));
                oneOf(template.object("spec"), "restartPolicy", restartPolicies);
            });
        });
    }
}
