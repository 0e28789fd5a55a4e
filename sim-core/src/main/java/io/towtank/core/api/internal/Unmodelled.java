package io.towtank.core.api.internal;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.function.Consumer;

/** Warns of what is stored but does not act, where a real cluster's answer could differ for it. */
final class Unmodelled {
    private Unmodelled() {}

    static void inPod(Fields spec, Consumer<String> warnings) {
        if (!spec.list("resourceClaims").isEmpty()) {
            warnings.accept("resourceClaims are not modelled: pods are placed as if they claimed no device");
        }
    }

    static void inObject(Unstructured object, Consumer<String> warnings) {
        String effect =
                switch (object.kind().name()) {
                    case "MutatingWebhookConfiguration", "MutatingAdmissionPolicy" -> "it changes no object";
                    case "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicy" -> "it refuses no object";
                    case "ReplicationController" -> "it makes and replaces no pod; use a Deployment";
                    case "VerticalPodAutoscaler" -> "it changes no request";
                    case "ScaledObject", "ScaledJob" -> "it scales nothing";
                    default -> null;
                };
        if (effect != null) {
            warnings.accept("a " + object.kind().name() + " is stored but not modelled: " + effect);
        }
        String level = object.labels().get("pod-security.kubernetes.io/enforce");
        if (level != null && !level.equals("privileged")) {
            warnings.accept("Pod Security admission is not modelled: a namespace's enforce label refuses no pod");
        }
    }
}
