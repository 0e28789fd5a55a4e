package io.towtank.core.gaps;

import io.towtank.core.actor.Release;
import io.towtank.core.actor.Release.Feature;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.dump.DumpRelease;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the input meets of the differences between releases: those that are not modelled, and gates that are off. */
final class ReleaseGaps {
    static final Gap RELEASE = new Gap(
            "release",
            "The input meets a [difference between releases](#releases) that is not modelled, or a kubelet is newer than 1.37.");

    private static final List<String> SELECTORS = List.of("labelSelector", "matchLabelKeys", "mismatchLabelKeys");

    private final Release release;
    private final ApiServer server;
    private final Reporter reporter;

    ReleaseGaps(Release release, ApiServer server, Reporter reporter) {
        this.release = release;
        this.server = server;
        this.reporter = reporter;
    }

    void inNode(Node node) {
        int minor = DumpRelease.kubeletMinor(node.status());
        if (minor > Release.V1_37.minor() && release == Release.V1_37) {
            reporter.report(
                    RELEASE.everywhere("the nodes run Kubernetes 1." + minor + ", and are simulated as " + release));
        }
        if (release.has(Feature.HUGEPAGE_AWARE_EVICTION)
                && node.capacity().otherNames().stream().anyMatch(name -> name.startsWith("hugepages-"))) {
            reporter.report(
                    RELEASE.everywhere(unmodelled("a kubelet counts huge pages as used memory when it evicts")));
        }
    }

    void inResource(Unstructured object) {
        if (!Kind.builtIn().contains(object.kind())) {
            return;
        }
        Fields spec = object.spec();
        switch (object.kind().name()) {
            case "HorizontalPodAutoscaler" -> {
                Fields behavior = spec.object("behavior");
                if (behavior.object("scaleUp").has("tolerance")
                        || behavior.object("scaleDown").has("tolerance")) {
                    needs(Feature.HPA_CONFIGURABLE_TOLERANCE, object.key(), "its own tolerance");
                }
            }
            case "StatefulSet" -> {
                if (spec.object("updateStrategy").object("rollingUpdate").has("maxUnavailable")) {
                    needs(Feature.MAX_UNAVAILABLE_STATEFUL_SET, object.key(), "maxUnavailable");
                }
            }
            case "Service", "PodDisruptionBudget" ->
                checkSelector(object.key(), namesTopology(spec.get("selector"), true));
            case "CSIDriver" ->
                onAll(
                        Feature.VOLUME_LIMIT_SCALING,
                        spec.bool("preventPodSchedulingIfMissing", false),
                        object,
                        "its pods avoid the nodes that lack it");
            case "CSIStorageCapacity" ->
                onAll(
                        Feature.STORAGE_CAPACITY_SCORING,
                        true,
                        object,
                        "the scheduler scores nodes by their free storage");
            case "PersistentVolume" ->
                onAll(
                        Feature.STORAGE_CAPACITY_SCORING,
                        spec.has("nodeAffinity") && !spec.has("claimRef"),
                        object,
                        "the scheduler scores nodes by the size of their free volumes");
            default -> {}
        }
    }

    void inTemplate(WorkloadTemplate template) {
        Key<?> key = template.workload().key();
        Fields spec = template.spec();
        if (!release.has(Feature.POD_LEVEL_RESOURCES)
                && !spec.object("resources").isEmpty()) {
            reporter.report(RELEASE.about(key, unmodelled("the API server drops a pod's own resources")));
        }
        if (!release.has(Feature.DYNAMIC_RESOURCE_ALLOCATION)
                && !spec.list("resourceClaims").isEmpty()) {
            reporter.report(RELEASE.about(key, unmodelled("resourceClaims act only behind a feature gate")));
        }
        if (release.has(Feature.IMAGE_VOLUME_LOCALITY)
                && spec.objects("volumes").stream().anyMatch(volume -> volume.has("image"))
                && server.list(Kind.NODE).stream()
                        .anyMatch(node -> node.status().has("images"))) {
            reporter.report(RELEASE.about(key, unmodelled("ImageLocality counts its image volumes")));
        }
        checkSelector(
                key,
                release.has(Feature.POD_TOPOLOGY_LABELS)
                        && (namesTopology(spec.get("affinity"), false)
                                || namesTopology(spec.get("topologySpreadConstraints"), false)));
        for (Fields container : spec.objects("containers")) {
            checkRestarts(key, container, container.has("restartPolicy"));
        }
        for (Fields container : spec.objects("initContainers")) {
            checkRestarts(
                    key, container, !container.string("restartPolicy", "Always").equals("Always"));
        }
    }

    private void checkRestarts(Key<?> key, Fields container, boolean hasOwnPolicy) {
        if (hasOwnPolicy || container.has("restartPolicyRules")) {
            needs(Feature.CONTAINER_RESTART_RULES, key, "a container's own restartPolicy");
            for (Fields rule : release.has(Feature.CONTAINER_RESTART_RULES)
                    ? container.objects("restartPolicyRules")
                    : List.<Fields>of()) {
                if ("RestartAllContainers".equals(rule.get("action")) && release.has(Feature.RESTART_ALL_CONTAINERS)) {
                    reporter.report(RELEASE.about(key, unmodelled("a rule restarts all of its containers")));
                } else if (!hasOwnPolicy
                        || !"Restart".equals(rule.get("action"))
                        || !List.of("In", "NotIn")
                                .contains(rule.object("exitCodes").string("operator", ""))) {
                    reporter.report(RELEASE.about(key, unmodelled("the API server refuses its restartPolicyRules")));
                }
            }
        }
    }

    private void checkSelector(Key<?> key, boolean namesTopology) {
        if (namesTopology && release.has(Feature.POD_TOPOLOGY_LABELS)) {
            reporter.report(RELEASE.about(
                    key, unmodelled("pods get their node's zone and region as labels, which it selects")));
        }
    }

    private static boolean namesTopology(@Nullable Object value, boolean inSelector) {
        if (value instanceof Fields fields) {
            return fields.keys().stream()
                    .anyMatch(key -> namesTopology(key, inSelector)
                            || namesTopology(fields.get(key), inSelector || SELECTORS.contains(key)));
        }
        return value instanceof List<?> list
                ? list.stream().anyMatch(element -> namesTopology(element, inSelector))
                : inSelector && (Labels.ZONE.equals(value) || Labels.REGION.equals(value));
    }

    private void onAll(Feature feature, boolean isMet, Unstructured object, String difference) {
        if (isMet && release.has(feature)) {
            reporter.report(RELEASE.about(object.key(), unmodelled(difference)).affectingAll());
        }
    }

    private void needs(Feature feature, Key<?> key, String field) {
        if (!release.has(feature)) {
            String text = field + " has no effect, as its feature gate is off in Kubernetes " + release + "; "
                    + feature.advice();
            reporter.report(Diagnostic.mistake("gate-off", text).about(key));
        }
    }

    private String unmodelled(String difference) {
        return "in Kubernetes " + release + " " + difference + ", which is not modelled";
    }
}
