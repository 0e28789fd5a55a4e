package io.towtank.plugins.controllers.workload;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The objects without a controller, filed so that a new owner finds those it selects without trying them all. */
final class Orphans {
    private record LabelSet(String namespace, Labels labels) {}

    private record Label(String namespace, String key, String value) {}

    private final Map<LabelSet, Set<Key<?>>> byLabelSet = new LinkedHashMap<>();
    private final Map<Label, Set<LabelSet>> byLabel = new HashMap<>();

    void add(ApiObject object) {
        LabelSet labelSet = new LabelSet(object.namespace(), object.labels());
        Set<Key<?>> keys = byLabelSet.computeIfAbsent(labelSet, unseen -> new LinkedHashSet<>(2));
        if (keys.isEmpty()) {
            labelsOf(labelSet)
                    .forEach(label -> byLabel.computeIfAbsent(label, unseen -> new LinkedHashSet<>(2))
                            .add(labelSet));
        }
        keys.add(object.key());
    }

    void remove(ApiObject object) {
        LabelSet labelSet = new LabelSet(object.namespace(), object.labels());
        Set<Key<?>> keys = byLabelSet.get(labelSet);
        if (keys != null && keys.remove(object.key()) && keys.isEmpty()) {
            byLabelSet.remove(labelSet);
            for (Label label : labelsOf(labelSet)) {
                byLabel.computeIfPresent(
                        label,
                        (same, labelSets) -> labelSets.remove(labelSet) && labelSets.isEmpty() ? null : labelSets);
            }
        }
    }

    void collect(String namespace, Selector selector, Set<Key<?>> into) {
        Set<LabelSet> fewest = byLabelSet.keySet();
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN
                    && requirement.values().size() == 1) {
                Label label = new Label(
                        namespace, requirement.key(), requirement.values().get(0));
                Set<LabelSet> labelSets = byLabel.getOrDefault(label, Set.of());
                fewest = labelSets.size() < fewest.size() ? labelSets : fewest;
            }
        }
        for (LabelSet labelSet : fewest) {
            if (labelSet.namespace().equals(namespace) && selector.matches(labelSet.labels())) {
                into.addAll(byLabelSet.getOrDefault(labelSet, Set.of()));
            }
        }
    }

    private static List<Label> labelsOf(LabelSet labelSet) {
        List<Label> labels = new ArrayList<>();
        labelSet.labels().forEach((key, value) -> labels.add(new Label(labelSet.namespace(), key, value)));
        return labels;
    }
}
