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
    private record Look(String namespace, Labels labels) {}

    private record Label(String namespace, String key, String value) {}

    private final Map<Look, Set<Key<?>>> byLook = new LinkedHashMap<>();
    private final Map<Label, Set<Look>> byLabel = new HashMap<>();

    void add(ApiObject object) {
        Look look = new Look(object.namespace(), object.labels());
        Set<Key<?>> keys = byLook.computeIfAbsent(look, unseen -> new LinkedHashSet<>(2));
        if (keys.isEmpty()) {
            labelsOf(look)
                    .forEach(label -> byLabel.computeIfAbsent(label, unseen -> new LinkedHashSet<>(2))
                            .add(look));
        }
        keys.add(object.key());
    }

    void remove(ApiObject object) {
        Look look = new Look(object.namespace(), object.labels());
        Set<Key<?>> keys = byLook.get(look);
        if (keys != null && keys.remove(object.key()) && keys.isEmpty()) {
            byLook.remove(look);
            for (Label label : labelsOf(look)) {
                byLabel.computeIfPresent(label, (same, looks) -> looks.remove(look) && looks.isEmpty() ? null : looks);
            }
        }
    }

    void collect(String namespace, Selector selector, Set<Key<?>> into) {
        Set<Look> fewest = byLook.keySet();
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN
                    && requirement.values().size() == 1) {
                Label label = new Label(
                        namespace, requirement.key(), requirement.values().get(0));
                Set<Look> looks = byLabel.getOrDefault(label, Set.of());
                fewest = looks.size() < fewest.size() ? looks : fewest;
            }
        }
        for (Look look : fewest) {
            if (look.namespace().equals(namespace) && selector.matches(look.labels())) {
                into.addAll(byLook.getOrDefault(look, Set.of()));
            }
        }
    }

    private static List<Label> labelsOf(Look look) {
        List<Label> labels = new ArrayList<>();
        look.labels().forEach((key, value) -> labels.add(new Label(look.namespace(), key, value)));
        return labels;
    }
}
