package io.towtank.plugins.controllers.dump;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.NodePods;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Infers a DaemonSet. The controller has replaced each pod's required node affinity by its node's name, so the original
 * is lost, and one is made up that selects just the nodes that have a pod.
 */
final class MissingDaemonSet {
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

    private MissingDaemonSet() {}

    static Unstructured of(OwnedPods pods, List<Node> nodes) {
        Fields unpinned = requiring(pods.podSpec(), List.of());
        PodSpec spec = PodSpec.of(unpinned);
        Set<String> served = new HashSet<>();
        pods.all().forEach(pod -> served.add(NodePods.nodeOf(pod)));
        List<Node> hosts = new ArrayList<>();
        List<Node> others = new ArrayList<>();
        for (Node node : nodes) {
            if (served.contains(node.name())) {
                hosts.add(node);
            } else if (spec.nodeAffinity().matches(node) && !repels(node, spec)) {
                others.add(node);
            }
        }
        return pods.ownerWith(pods.spec(others.isEmpty() ? unpinned : requiring(unpinned, terms(hosts, others))));
    }

    /** Ignores the taints that Kubernetes sets itself, which are transient. */
    private static boolean repels(Node node, PodSpec spec) {
        return node.taints().stream()
                .anyMatch(taint -> taint.effect() != Taint.Effect.PREFER_NO_SCHEDULE
                        && !taint.key().startsWith("node.kubernetes.io/")
                        && !taint.isToleratedBy(spec.tolerations()));
    }

    /** Prefers a label that separates the groups, as it covers future nodes, to the shorter list of names. */
    private static List<Fields> terms(List<Node> hosts, List<Node> others) {
        Labels labels = hosts.isEmpty() ? Labels.NONE : hosts.get(0).labels();
        for (String key : labels.keys()) {
            String value = labels.toFields().string(key, "");
            if (!key.equals(Labels.HOSTNAME)
                    && hosts.stream()
                            .allMatch(node -> value.equals(node.labels().get(key)))
                    && others.stream()
                            .noneMatch(node -> value.equals(node.labels().get(key)))) {
                return List.of(Fields.of("matchExpressions", List.of(requirement(key, "In", value))));
            }
        }
        if (!hosts.isEmpty() && hosts.size() < others.size()) {
            return hosts.stream()
                    .map(node -> Fields.of("matchFields", List.of(requirement("metadata.name", "In", node.name()))))
                    .toList();
        }
        return List.of(Fields.of(
                "matchFields",
                others.stream()
                        .map(node -> requirement("metadata.name", "NotIn", node.name()))
                        .toList()));
    }

    private static Fields requirement(String key, String operator, String value) {
        return Fields.of("key", key, "operator", operator, "values", List.of(value));
    }

    private static Fields requiring(Fields spec, List<Fields> terms) {
        Fields affinity = spec.object("affinity");
        Fields rules = affinity.object("nodeAffinity")
                .with(REQUIRED, terms.isEmpty() ? null : Fields.of("nodeSelectorTerms", terms));
        return spec.withUnlessZero("affinity", affinity.withUnlessZero("nodeAffinity", rules));
    }
}
