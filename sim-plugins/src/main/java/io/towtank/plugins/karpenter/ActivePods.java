package io.towtank.plugins.karpenter;

import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The active pods of one namespace that have a node, grouped by their labels and indexed by each label. */
final class ActivePods {
    private record Label(String key, String value) {}

    private final Map<Labels, Map<Key<Pod>, Pod>> groups = new LinkedHashMap<>();
    private final Map<Label, Set<Labels>> byLabel = new HashMap<>();

    void add(Pod pod) {
        groups.computeIfAbsent(pod.labels(), labels -> {
                    labels.forEach((key, value) -> byLabel.computeIfAbsent(
                                    new Label(key, value), absent -> new LinkedHashSet<>(2))
                            .add(labels));
                    return new LinkedHashMap<>();
                })
                .put(pod.key(), pod);
    }

    void remove(Pod pod) {
        Labels labels = pod.labels();
        Map<Key<Pod>, Pod> group = groups.get(labels);
        if (group != null && group.remove(pod.key()) != null && group.isEmpty()) {
            groups.remove(labels);
            labels.forEach((key, value) -> byLabel.computeIfPresent(
                    new Label(key, value), (label, filed) -> filed.remove(labels) && filed.isEmpty() ? null : filed));
        }
    }

    void forEachMatching(Selector selector, Consumer<Pod> action) {
        Set<Labels> fewest = groups.keySet();
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN
                    && requirement.values().size() == 1) {
                Set<Labels> filed = byLabel.getOrDefault(
                        new Label(requirement.key(), requirement.values().get(0)), Set.of());
                fewest = filed.size() < fewest.size() ? filed : fewest;
            }
        }
        for (Labels labels : fewest) {
            if (selector.matches(labels)) {
                groups.getOrDefault(labels, Map.of()).values().forEach(action);
            }
        }
    }
}
