package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Node;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Toleration;
import io.towtank.plugins.shared.SpreadRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A pod's node selector, required node affinity and tolerations. Many pods share them, so this is a cache key. */
record NodeConstraints(Selector nodeSelector, Optional<NodeSelector> required, Optional<List<Toleration>> tolerations) {
    static NodeConstraints of(Pod pod) {
        return of(pod.spec(), true, true);
    }

    static NodeConstraints of(PodSpec spec, boolean honorsAffinity, boolean honorsTaints) {
        NodeAffinity affinity = spec.nodeAffinity();
        return new NodeConstraints(
                honorsAffinity ? affinity.nodeSelector() : Selector.EVERYTHING,
                honorsAffinity ? Optional.ofNullable(affinity.required()) : Optional.empty(),
                honorsTaints ? Optional.of(spec.tolerations()) : Optional.empty());
    }

    boolean admits(Node node) {
        return (tolerations.isEmpty() || SpreadRules.tolerate(tolerations.get(), node))
                && nodeSelector.matches(node.labels())
                && (required.isEmpty() || required.get().matches(node));
    }

    List<Node> filter(List<Node> nodes) {
        List<Node> admitted = new ArrayList<>(nodes);
        admitted.removeIf(node -> !admits(node));
        return admitted;
    }
}
