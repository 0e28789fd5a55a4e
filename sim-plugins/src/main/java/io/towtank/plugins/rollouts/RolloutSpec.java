package io.towtank.plugins.rollouts;

import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.IntOrPercent;
import java.util.List;

/**
 * What a Rollout asks for, with its percentages worked out.
 *
 * @param strategy the fields under {@code canary} or {@code blueGreen}
 */
record RolloutSpec(Fields fields, boolean isCanary, Fields strategy, int replicas, int maxSurge, int maxUnavailable) {
    private static final List<String> STEP_KINDS = List.of(
            "setWeight",
            "pause",
            "setCanaryScale",
            "analysis",
            "experiment",
            "setHeaderRoute",
            "setMirrorRoute",
            "plugin");

    static RolloutSpec of(Unstructured rollout) {
        return rollout.spec().decoded(RolloutSpec.class, RolloutSpec::decode);
    }

    private static RolloutSpec decode(Fields spec) {
        boolean canary = spec.object("strategy").has("canary");
        Fields strategy = spec.object("strategy").object(canary ? "canary" : "blueGreen");
        int replicas = spec.integer("replicas", 1);
        int surge = canary ? IntOrPercent.of(strategy, "maxSurge", "25%").roundedUp(replicas) : 0;
        int unavailable = IntOrPercent.of(strategy, "maxUnavailable", "25%").roundedDown(replicas);
        if (canary && surge == 0 && unavailable == 0) {
            unavailable = 1;
        }
        return new RolloutSpec(
                spec,
                canary,
                strategy,
                replicas,
                Math.min(surge, Integer.MAX_VALUE / 2),
                Math.min(unavailable, replicas));
    }

    static void validate(Fields spec) {
        Validation.between(spec, "replicas", 0, 500_000);
        Validation.notNegative(spec, "minReadySeconds", "revisionHistoryLimit", "progressDeadlineSeconds");
        if (spec.has("workloadRef")) {
            Validation.inside(spec, "workloadRef", reference -> {
                Validation.requiredOneOf(reference, "kind", "Deployment", "ReplicaSet", "PodTemplate");
                Validation.text(reference, "name");
            });
        }
        if (spec.has("workloadRef") == spec.has("template")) {
            throw Validation.required("template", "give either a template or a workloadRef");
        }
        if (spec.object("strategy").has("canary") == spec.object("strategy").has("blueGreen")) {
            throw Validation.required("strategy", "give either canary or blueGreen");
        }
        boolean canary = spec.object("strategy").has("canary");
        Validation.under(
                canary ? "strategy.canary" : "strategy.blueGreen",
                () -> decode(spec).validateStrategy());
    }

    private void validateStrategy() {
        Validation.notNegative(
                strategy,
                "scaleDownDelaySeconds",
                "scaleDownDelayRevisionLimit",
                "abortScaleDownDelaySeconds",
                "previewReplicaCount",
                "autoPromotionSeconds",
                "minPodsPerReplicaSet");
        if (!isCanary) {
            Validation.text(strategy, "activeService");
            return;
        }
        long surge = strategy.has("maxSurge") ? Validation.amount(strategy, "maxSurge", false) : 1;
        long unavailable = strategy.has("maxUnavailable") ? Validation.amount(strategy, "maxUnavailable", true) : 1;
        if (surge + unavailable == 0) {
            throw Validation.invalid("maxSurge", strategy.get("maxSurge"), "may not be 0 when `maxUnavailable` is 0");
        }
        Validation.forEach(strategy, "steps", step -> {
            if (STEP_KINDS.stream().noneMatch(step::has)) {
                throw Validation.required("setWeight", "a step is one of " + String.join(", ", STEP_KINDS));
            }
            if (step.has("setWeight")) {
                Validation.between(step, "setWeight", 0, maxWeight());
            }
            if (step.has("setCanaryScale") && !routesTraffic()) {
                throw Validation.forbidden("setCanaryScale", "it needs trafficRouting");
            }
            Validation.inside(step, "pause", pause -> Validation.under("duration", () -> durationOf(pause)));
        });
    }

    /** How long a pause lasts, in whole seconds as upstream; -1 if it lasts until a promotion. */
    static long durationOf(Fields pause) {
        Object duration = pause.get("duration");
        if (duration == null) {
            return -1;
        }
        String text = duration.toString();
        return Durations.parse(text.matches("\\d+") ? text + "s" : text) / Times.SECOND * Times.SECOND;
    }

    List<Fields> steps() {
        return isCanary ? strategy.objects("steps") : List.of();
    }

    boolean paused() {
        return fields.bool("paused", false);
    }

    boolean routesTraffic() {
        return isCanary && strategy.has("trafficRouting");
    }

    int maxWeight() {
        return Math.max(1, strategy.object("trafficRouting").integer("maxTrafficWeight", 100));
    }

    int minAvailable() {
        return replicas - maxUnavailable;
    }
}
