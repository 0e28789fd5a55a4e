package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.Node;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Toleration;
import io.towtank.plugins.shared.SpreadRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a pod's spec says about the nodes that it may be on. Many workloads share one, so it serves as a cache's key. */
record Eligibility(Selector nodeSelector, Optional<NodeSelector> required, Optional<List<Toleration>> tolerations) {
    static Eligibility of(PodSpec spec, boolean byAffinity, boolean byTaints) {
        NodeAffinity affinity = spec.nodeAffinity();
        return new Eligibility(
                byAffinity ? affinity.nodeSelector() : Selector.EVERYTHING,
                byAffinity ? Optional.ofNullable(affinity.required()) : Optional.empty(),
                byTaints ? Optional.of(spec.tolerations()) : Optional.empty());
    }

    boolean admits(Node node) {
        return (tolerations.isEmpty() || SpreadRules.tolerate(tolerations.get(), node))
                && nodeSelector.matches(node.labels())
                && (required.isEmpty() || required.get().matches(node));
    }

    List<Node> among(List<Node> nodes) {
        List<Node> admitted = new ArrayList<>(nodes);
        admitted.removeIf(node -> !admits(node));
        return admitted;
    }
}
