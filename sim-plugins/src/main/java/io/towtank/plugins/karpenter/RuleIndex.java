package io.towtank.plugins.karpenter;

import io.towtank.core.model.SelectorIndex;
import java.util.ArrayList;
import java.util.List;

/** Finds the rules that select a pod without trying them all. */
final class RuleIndex {
    private final List<SharedCounts> rules = new ArrayList<>();
    private final SelectorIndex<Integer> positions = new SelectorIndex<>();

    void add(SharedCounts counts) {
        positions.put(rules.size(), counts.rule.selector());
        rules.add(counts);
    }

    /** In the order in which they were added. */
    List<SharedCounts> selecting(PodData pod) {
        if (rules.isEmpty()) {
            return List.of();
        }
        List<Integer> matching = new ArrayList<>(positions.matching(pod.labels));
        matching.sort(null);
        List<SharedCounts> found = new ArrayList<>(matching.size());
        for (int position : matching) {
            if (rules.get(position).rule.namespaces().contains(pod.namespace)) {
                found.add(rules.get(position));
            }
        }
        return found;
    }
}
