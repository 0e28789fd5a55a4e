package io.towtank.core.api.server;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.text.Words;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Refuses a document whose {@code apiVersion} and {@code kind} Kubernetes 1.34 does not serve, and says the cure. */
final class ServedKinds {
    private static final List<String> CONFIGURATIONS =
            List.of("Scenario", "KubeSchedulerConfiguration", "KubeletConfiguration", "DeschedulerPolicy");

    private ServedKinds() {}

    static void check(Document document) {
        String apiVersion = document.input().get("apiVersion").string("");
        String name = document.input().get("kind").string("");
        String file = document.position().file().toLowerCase(Locale.ROOT);
        if (apiVersion.startsWith("kustomize.config.k8s.io/")
                || (name.isEmpty() && file.matches(".*kustomization\\.ya?ml"))) {
            throw new BadInputException(
                    "a Kustomization only says how to make manifests; give the output of `kubectl kustomize`");
        }
        if (name.isEmpty() && file.matches(".*(chart|values)\\.ya?ml")) {
            throw new BadInputException("this is part of a Helm chart; give the output of `helm template`");
        }
        if (name.equals("Table") && apiVersion.startsWith("meta.k8s.io/")) {
            throw new BadInputException("this is a table for people; run kubectl get with -o yaml or -o json");
        }
        if (name.isEmpty() || apiVersion.isEmpty()) {
            String missing = name.isEmpty() ? "kind" : "apiVersion";
            String nearest = Words.nearest(missing, document.content().keys());
            throw nearest == null || nearest.equals(missing)
                    ? new BadInputException("this is no Kubernetes object: " + missing + " is not set")
                    : new BadInputException(Words.unknown("field", nearest, List.of(missing))).under(nearest);
        }
        checkServed(apiVersion, name);
    }

    private static void checkServed(String apiVersion, String name) {
        String group = Kind.groupOf(apiVersion);
        String unmatched = "no matches for kind \"" + name + "\" in version \"" + apiVersion + "\"";
        // A custom resource's group always has a dot.
        boolean mustBeBuiltIn = !group.contains(".");
        List<Kind<?>> candidates = Kind.builtIn().stream()
                .filter(kind -> mustBeBuiltIn || kind.group().equals(group))
                .toList();
        for (Kind<?> kind : candidates) {
            if (kind.name().equals(name)) {
                if (kind.apiVersion().equals(apiVersion)
                        || group.equals("resource.k8s.io")
                        || (apiVersion.equals("autoscaling/v1") && kind.equals(Kind.HORIZONTAL_POD_AUTOSCALER))) {
                    return;
                }
                String release = removedIn(apiVersion, name);
                throw new BadInputException(
                                unmatched + (release == null ? "" : ", which was removed in Kubernetes " + release)
                                        + "; use " + kind.apiVersion())
                        .under("apiVersion");
            }
        }
        if (name.equals("PodSecurityPolicy") && mustBeBuiltIn) {
            throw new BadInputException(unmatched + ", which was removed in Kubernetes 1.25; leave it out")
                    .under("kind");
        }
        String nearest = Words.nearest(name, candidates.stream().map(Kind::name).toList());
        if (nearest == null && (mustBeBuiltIn || group.endsWith(".config.k8s.io"))) {
            nearest = Words.nearest(name, CONFIGURATIONS);
        }
        if (name.equals(nearest)) {
            throw new BadInputException(
                            "a " + name + " is no object of the API, and nothing in this simulation reads it")
                    .under("kind");
        }
        if (nearest != null || mustBeBuiltIn) {
            throw new BadInputException(unmatched + (nearest == null ? "" : "; did you mean \"" + nearest + "\"?"))
                    .under("kind");
        }
    }

    private static @Nullable String removedIn(String apiVersion, String kind) {
        return switch (apiVersion) {
            case "apps/v1beta1", "apps/v1beta2" -> "1.16";
            case "extensions/v1beta1" -> kind.equals("Ingress") ? "1.22" : "1.16";
            case "batch/v1beta1",
                    "policy/v1beta1",
                    "autoscaling/v2beta1",
                    "node.k8s.io/v1beta1",
                    "discovery.k8s.io/v1beta1" -> "1.25";
            case "autoscaling/v2beta2" -> "1.26";
            default ->
                !apiVersion.endsWith(".k8s.io/v1beta1") ? null : kind.equals("CSIStorageCapacity") ? "1.27" : "1.22";
        };
    }
}
