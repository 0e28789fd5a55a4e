package io.towtank.plugins.keda;

import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.signal.Signals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The spec and annotations of a ScaledObject, with KEDA's defaults. Spans are in nanoseconds. */
final class ScaledObject {
    private static final String ANNOTATIONS = "autoscaling.keda.sh/";
    private static final List<String> FALSE = List.of("0", "f", "F", "false", "FALSE", "False");

    final Unstructured object;
    final int minReplicas;
    final int maxReplicas;
    final @Nullable Integer idleReplicas;
    final @Nullable Integer pausedReplicas;
    final long pollingInterval;
    final long cooldown;
    final long initialCooldown;
    final boolean hasModifiers;
    final boolean restoresReplicas;
    final String hpaName;
    final Fields behavior;
    final List<Trigger> triggers = new ArrayList<>();

    /** Throws {@code BadInputException} for one that KEDA would not act on. */
    ScaledObject(Unstructured object, Signals signals) {
        this.object = object;
        Fields spec = object.spec();
        Fields advanced = spec.object("advanced");
        Validation.notNegative(spec, "minReplicaCount", "idleReplicaCount", "cooldownPeriod", "initialCooldownPeriod");
        Validation.between(spec, "pollingInterval", 1, Integer.MAX_VALUE);
        minReplicas = spec.integer("minReplicaCount", 0);
        maxReplicas = spec.integer("maxReplicaCount", 100);
        idleReplicas = spec.has("idleReplicaCount") ? spec.integer("idleReplicaCount", 0) : null;
        pausedReplicas = pausedReplicas(object);
        pollingInterval = Times.seconds(spec.number("pollingInterval", 30));
        cooldown = Times.seconds(spec.number("cooldownPeriod", 300));
        initialCooldown = Times.seconds(spec.number("initialCooldownPeriod", 0));
        hasModifiers =
                !advanced.object("scalingModifiers").string("formula", "").isEmpty();
        restoresReplicas = advanced.bool("restoreToOriginalReplicaCount", false);
        String name = advanced.object("horizontalPodAutoscalerConfig").string("name", "");
        hpaName = name.isEmpty() ? "keda-hpa-" + object.name() : name;
        behavior = advanced.object("horizontalPodAutoscalerConfig").object("behavior");
        if (Math.max(1, minReplicas) > maxReplicas) {
            throw new BadInputException("MinReplicaCount=" + Math.max(1, minReplicas)
                    + " must be less than MaxReplicaCount=" + maxReplicas);
        }
        if (idleReplicas != null && idleReplicas >= Math.max(spec.has("minReplicaCount") ? 1 : 0, minReplicas)) {
            throw new BadInputException(
                    "IdleReplicaCount=" + idleReplicas + " must be less than MinReplicaCount=" + minReplicas);
        }
        Validation.forEach(
                spec, "triggers", trigger -> triggers.add(Trigger.of(trigger, triggers.size(), object, signals)));
        if (triggers.isEmpty()) {
            throw new BadInputException("no triggers defined in the ScaledObject");
        }
        if (hasModifiers) {
            triggers.replaceAll(trigger ->
                    trigger.isResource() ? trigger : trigger.unreadable("its scalingModifiers are not modelled"));
        }
    }

    private static @Nullable Integer pausedReplicas(Unstructured object) {
        String count = object.meta().annotations().string(ANNOTATIONS + "paused-replicas");
        if (count != null && !count.matches("\\d{1,9}")) {
            throw new BadInputException("failed to parse paused replica count: \"" + count + "\"");
        }
        return count == null ? null : Integer.valueOf(count);
    }

    /** Its {@code scaleTargetRef} as an autoscaler has it. Even an invalid object has one. */
    static Fields targetOf(Unstructured object) {
        Fields given = object.body().get("spec") instanceof Fields spec
                        && spec.get("scaleTargetRef") instanceof Fields reference
                ? reference
                : Fields.EMPTY;
        return Fields.of(
                "apiVersion",
                text(given, "apiVersion", "apps/v1"),
                "kind",
                text(given, "kind", "Deployment"),
                "name",
                text(given, "name", ""));
    }

    private static String text(Fields fields, String key, String otherwise) {
        return fields.get(key) instanceof String text && !text.isEmpty() ? text : otherwise;
    }

    static Key<Unstructured> keyOfTarget(String namespace, Fields reference) {
        return Kind.namespaced(reference.string("apiVersion", ""), reference.string("kind", ""))
                .key(namespace, reference.string("name", ""));
    }

    Key<Unstructured> hpaKey() {
        return Kind.HORIZONTAL_POD_AUTOSCALER.key(object.namespace(), hpaName);
    }

    boolean isPaused() {
        return pausedReplicas != null || isSet("paused");
    }

    boolean pausesScaleIn() {
        return isSet("paused-scale-in");
    }

    boolean pausesScaleOut() {
        return isSet("paused-scale-out");
    }

    boolean forcesActivation() {
        return isSet("force-activation");
    }

    /** A value that is no boolean counts as true. */
    private boolean isSet(String annotation) {
        return !FALSE.contains(object.meta().annotations().string(ANNOTATIONS + annotation, "false"));
    }

    boolean hasOnlyResourceTriggers() {
        return triggers.stream().allMatch(Trigger::isResource);
    }
}
