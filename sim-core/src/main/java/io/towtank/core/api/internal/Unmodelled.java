package io.towtank.core.api.internal;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Warns of what is stored but does not act, where a real cluster's answer could differ for it. */
final class Unmodelled {
    private Unmodelled() {}

    static void inPod(Fields spec, Consumer<String> warnings) {
        if (spec.object("os").string("name", "linux").equals("windows")
                && !spec.object("nodeSelector").has("kubernetes.io/os")
                && !spec.object("affinity").has("nodeAffinity")) {
            warnings.accept(
                    "spec.os is not modelled: a Windows pod runs on a Linux node, whose real kubelet would reject it");
        }
        for (Fields container : spec.objects("containers")) {
            if (container.has("restartPolicy")) {
                warnings.accept(
                        "a container's own restartPolicy is not modelled, as its feature gate is off in Kubernetes 1.34: the pod's counts");
            }
        }
        if (!spec.list("resourceClaims").isEmpty()) {
            warnings.accept("resourceClaims are not modelled: pods are placed as if they claimed no device");
        }
    }

    static void inStatus(Pod pod, Consumer<String> warnings) {
        Conditions conditions = pod.status().conditions();
        if (conditions.get("PodResizePending") != null || conditions.get("PodResizeInProgress") != null) {
            warnings.accept(
                    "in-place resize is not modelled: a pod that is being resized counts with the requests of its"
                            + " spec");
        }
    }

    static void inClaim(Unstructured before, Unstructured after, Consumer<String> warnings) {
        if (!before.spec().object("resources").equals(after.spec().object("resources"))) {
            warnings.accept("resizing is not modelled: a claim that asks for more keeps its volume's size");
        }
    }

    static void inOwners(ApiObject object, Storage storage, Consumer<String> warnings) {
        for (Owner reference : object.meta().owners()) {
            ApiObject owner = storage.findNamespaced(reference, object.namespace());
            if (owner != null && !owner.namespace().equals(object.namespace())) {
                String really = object.kind().isNamespaced()
                        ? "takes that owner as gone, and deletes an object that has no other"
                        : "never collects a cluster-wide object that has such an owner";
                warnings.accept("an owner reference across namespaces is followed, from a "
                        + object.kind().name()
                        + " to the " + reference.kind() + " " + owner.namespace() + "/" + owner.name()
                        + ": the real garbage collector " + really);
            }
        }
    }

    static void inObject(Unstructured object, Consumer<String> warnings) {
        String effect = missingEffect(object);
        if (effect != null) {
            warnings.accept("a " + object.kind().name() + " is stored but not modelled: " + effect);
        }
        if (object.meta().annotations().has("autoscaling.alpha.kubernetes.io/metrics")
                || object.meta().annotations().has("autoscaling.alpha.kubernetes.io/behavior")) {
            warnings.accept(
                    "the metrics and behavior in the annotations of autoscaling/v1 are ignored; use autoscaling/v2");
        }
        Fields behavior = object.kind().equals(Kind.HORIZONTAL_POD_AUTOSCALER)
                ? object.spec().object("behavior")
                : Fields.EMPTY;
        if (behavior.object("scaleUp").has("tolerance")
                || behavior.object("scaleDown").has("tolerance")) {
            warnings.accept(
                    "a HorizontalPodAutoscaler's own tolerance has no effect, as its feature gate is off in Kubernetes 1.34; use the flag horizontal-pod-autoscaler-tolerance");
        }
        String level = object.labels().get("pod-security.kubernetes.io/enforce");
        if (level != null && !level.equals("privileged")) {
            warnings.accept("Pod Security admission is not modelled: a namespace's enforce label refuses no pod");
        }
    }

    /** What a real cluster would do for such an object, if that bears on where pods run. */
    private static @Nullable String missingEffect(Unstructured object) {
        Kind<?> kind = object.kind();
        return switch (kind.name()) {
            case "MutatingWebhookConfiguration", "MutatingAdmissionPolicy" -> "it changes no object";
            case "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicy" -> "it refuses no object";
            case "VerticalPodAutoscaler" -> "it changes no request";
            case "ScaledObject", "ScaledJob" -> "it scales nothing";
            case "ProvisioningRequest", "CapacityBuffer" -> "it adds no node";
            default -> {
                if (kind.group().equals("karpenter.sh")) {
                    yield "it adds and removes no node";
                }
                yield hasPodTemplate(object) && !Kind.builtIn().contains(kind)
                        ? "it makes no pod, unless a controller of your own does"
                        : null;
            }
        };
    }

    /** A custom resource may have any shape. */
    private static boolean hasPodTemplate(Unstructured object) {
        return object.body().get("spec") instanceof Fields spec
                && spec.get("template") instanceof Fields template
                && template.get("spec") instanceof Fields pod
                && pod.has("containers");
    }
}
