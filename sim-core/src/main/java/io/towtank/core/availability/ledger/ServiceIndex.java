package io.towtank.core.availability.ledger;

import io.towtank.core.model.LabelIndex;
import io.towtank.core.model.Labels;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Matches the Services of one namespace with its label groups. Neither side is scanned when the other changes. */
final class ServiceIndex {
    final LinkedBag<TrackedAccount> accounts = new LinkedBag<>();
    boolean terminating;

    private final SelectorIndex<TrackedService> services = new SelectorIndex<>();
    private final Map<Labels, LabelGroup> groups = new LinkedHashMap<>();

    private final LabelIndex<LabelGroup> byLabel = new LabelIndex<>();

    LabelGroup group(Labels labels) {
        LabelGroup known = groups.get(labels);
        if (known != null) {
            return known;
        }
        LabelGroup group = new LabelGroup(labels);
        groups.put(labels, group);
        byLabel.add(group, labels);
        services.matching(labels).forEach(group::join);
        return group;
    }

    void dropIfEmpty(LabelGroup group) {
        if (!group.isEmpty()) {
            return;
        }
        groups.remove(group.labels);
        List.copyOf(group.services).forEach(group::leave);
        byLabel.remove(group);
    }

    /** Gives a Service another selector. An empty one selects nothing. */
    void select(TrackedService service, Labels labels) {
        List.copyOf(service.groups).forEach(group -> group.leave(service));
        service.selector = labels;
        if (labels.isEmpty()) {
            services.remove(service);
            return;
        }
        Selector selector = Selector.matching(labels);
        services.put(service, selector);
        matching(selector).forEach(group -> group.join(service));
    }

    List<LabelGroup> matching(Selector selector) {
        return byLabel.matching(selector);
    }
}
