package io.towtank.plugins.scheduler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Groups the bound pods by namespace, labels and termination. Each group lists the counts that include it, so adding a
 * pod evaluates no selector, and a new query visits only the groups that have one of its labels.
 */
final class PodGroups {
    private final Map<Identity, Group> groups = new LinkedHashMap<>();
    private final Map<String, Map<String, Set<Group>>> byLabel = new HashMap<>();
    private final SelectorIndex<Subscription> subscriptions = new SelectorIndex<>();

    /** Counts that are kept up to date for a query. */
    record Subscription(PodQuery query, DomainCounts counts) {}

    private record Identity(String namespace, Labels labels, boolean terminating) {
        boolean matches(PodQuery query) {
            return query.matches(namespace, labels, terminating);
        }
    }

    private static final class Group {
        final Identity identity;
        final Map<NodeInfo, Integer> podsByNode = new LinkedHashMap<>(2);
        final List<DomainCounts> counts = new ArrayList<>(0);

        Group(Identity identity) {
            this.identity = identity;
        }
    }

    void count(Pod pod, NodeInfo node, int change) {
        Identity identity = new Identity(pod.namespace(), pod.labels(), pod.isTerminating());
        Group group = groups.get(identity);
        if (group == null) {
            group = createGroup(identity);
        }
        group.podsByNode.merge(node, change, (had, more) -> had + more == 0 ? null : had + more);
        for (int i = 0; i < group.counts.size(); i++) {
            group.counts.get(i).add(node, change);
        }
        if (group.podsByNode.isEmpty()) {
            removeGroup(group);
        }
    }

    void subscribe(Subscription subscription) {
        subscriptions.put(subscription, subscription.query().selector());
        for (Group group : matchingGroups(subscription.query())) {
            group.counts.add(subscription.counts());
            group.podsByNode.forEach(subscription.counts()::add);
        }
    }

    void unsubscribe(Subscription subscription) {
        subscriptions.remove(subscription);
        matchingGroups(subscription.query()).forEach(group -> group.counts.remove(subscription.counts()));
    }

    private Group createGroup(Identity identity) {
        Group group = new Group(identity);
        groups.put(identity, group);
        identity.labels().forEach((key, value) -> addToIndex(group, value, byLabel.get(key)));
        for (Subscription subscription : subscriptions.matching(identity.labels())) {
            if (identity.matches(subscription.query())) {
                group.counts.add(subscription.counts());
            }
        }
        return group;
    }

    private void removeGroup(Group group) {
        groups.remove(group.identity);
        group.identity.labels().forEach((key, value) -> {
            Map<String, Set<Group>> byValue = byLabel.get(key);
            if (byValue != null) {
                byValue.computeIfPresent(
                        value, (same, indexed) -> indexed.remove(group) && indexed.isEmpty() ? null : indexed);
            }
        });
    }

    private List<Group> matchingGroups(PodQuery query) {
        Selector selector = query.selector();
        Collection<Group> fewest = selector.isNothing() ? List.of() : groups.values();
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN) {
                Collection<Group> withLabel = withLabel(requirement);
                fewest = withLabel.size() < fewest.size() ? withLabel : fewest;
            }
        }
        List<Group> found = new ArrayList<>(fewest);
        found.removeIf(group -> !group.identity.matches(query));
        return found;
    }

    private Collection<Group> withLabel(Requirement requirement) {
        Map<String, Set<Group>> byValue = byLabel.computeIfAbsent(requirement.key(), this::buildIndex);
        if (requirement.values().size() == 1) {
            Set<Group> indexed = byValue.get(requirement.values().get(0));
            return indexed == null ? List.of() : indexed;
        }
        Set<Group> all = new LinkedHashSet<>();
        requirement.values().forEach(value -> all.addAll(byValue.getOrDefault(value, new LinkedHashSet<>())));
        return all;
    }

    /** A label key is indexed only once some selector names it. */
    private Map<String, Set<Group>> buildIndex(String key) {
        Map<String, Set<Group>> byValue = new HashMap<>();
        groups.values()
                .forEach(group -> addToIndex(group, group.identity.labels().get(key), byValue));
        return byValue;
    }

    private static void addToIndex(Group group, @Nullable String value, @Nullable Map<String, Set<Group>> byValue) {
        if (value != null && byValue != null) {
            byValue.computeIfAbsent(value, unseen -> new LinkedHashSet<>(2)).add(group);
        }
    }
}
