package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import java.util.List;
import java.util.Objects;

/**
 * Helm, Flux and Argo CD remove a field that a manifest no longer has, but a dump does not show what they applied last.
 * So all that such a tool is known to set is taken to have been applied.
 */
final class ManagedObjects {
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final List<String> MARKS = List.of(
            "meta.helm.sh/release-name",
            "helm.sh/chart",
            "kustomize.toolkit.fluxcd.io/name",
            "argocd.argoproj.io/tracking-id");

    private ManagedObjects() {}

    static Document withLastApplied(Document object) {
        Fields content = object.content();
        Fields metadata = content.object("metadata");
        Fields annotations = metadata.object("annotations");
        Fields labels = metadata.object("labels");
        boolean managed = MARKS.stream().anyMatch(mark -> annotations.has(mark) || labels.has(mark))
                || Objects.equals(labels.get("app.kubernetes.io/managed-by"), "Helm");
        if (!managed || !metadata.has("uid") || annotations.has(LAST_APPLIED)) {
            return object;
        }
        return object.withContent(content.with(
                "metadata", metadata.with("annotations", annotations.with(LAST_APPLIED, Json.text(applied(object))))));
    }

    /** Leaves out what the server, an autoscaler or {@code kubectl rollout restart} has set. */
    private static Fields applied(Document object) {
        Fields spec = object.content().object("spec");
        return switch (object.kind()) {
            case "Deployment", "StatefulSet", "DaemonSet", "Rollout" ->
                Fields.of("spec", withoutRestart(spec).without("replicas"));
            case "CronJob",
                    "PodDisruptionBudget",
                    "HorizontalPodAutoscaler",
                    "ScaledObject",
                    "ResourceQuota",
                    "LimitRange" -> Fields.of("spec", spec);
            case "Service" ->
                Fields.of("spec", Fields.of("selector", spec.get("selector"), "ports", spec.get("ports")));
            case "ConfigMap" -> Fields.of("data", object.content().get("data"));
            default -> Fields.EMPTY;
        };
    }

    private static Fields withoutRestart(Fields spec) {
        return new FieldPath(".template.metadata.annotations['kubectl.kubernetes.io/restartedAt']").with(spec, null);
    }
}
