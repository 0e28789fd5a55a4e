package io.towtank.plugins.scheduler;

import io.towtank.core.model.LabelIndex;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Groups the bound pods by namespace, labels and termination. Each group lists the counts that include it, so adding a
 * pod evaluates no selector, and a new query visits only the groups that have one of its labels.
 */
final class PodGroups {
    /** The namespace is indexed as one more label, under a key that no real label can have. */
    private static final String NAMESPACE = " namespace";

    private final Map<Identity, Group> groups = new HashMap<>();
    private final LabelIndex<Group> byLabel = new LabelIndex<>();
    private final SelectorIndex<Subscription> subscriptions = new SelectorIndex<>();

    /** Counts that are kept up to date for a query. */
    record Subscription(PodQuery query, DomainCounts counts) {}

    private record Identity(String namespace, Labels labels, boolean terminating) {
        boolean matches(PodQuery query) {
            return query.matches(namespace, labels, terminating);
        }

        /** Written out, because linking a record's own slows every start. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity that
                    && terminating == that.terminating
                    && Objects.equals(labels, that.labels)
                    && namespace.equals(that.namespace);
        }

        @Override
        public int hashCode() {
            return (namespace.hashCode() * 31 + labels.hashCode()) * 2 + (terminating ? 1 : 0);
        }
    }

    private static final class Group {
        final Identity identity;
        final Labels indexed;
        final NodeBag nodes = new NodeBag();
        final List<DomainCounts> counts = new ArrayList<>(0);

        Group(Identity identity) {
            this.identity = identity;
            this.indexed = identity.labels().with(NAMESPACE, identity.namespace());
        }
    }

    void count(Pod pod, NodeInfo node, int change) {
        Identity identity = new Identity(pod.namespace(), pod.labels(), pod.isTerminating());
        Group group = groups.get(identity);
        if (group == null) {
            group = createGroup(identity);
        }
        group.nodes.change(node.index(), change);
        for (int i = 0; i < group.counts.size(); i++) {
            group.counts.get(i).add(node.index(), change);
        }
        if (group.nodes.isEmpty()) {
            removeGroup(group);
        }
    }

    void subscribe(Subscription subscription) {
        subscriptions.put(subscription, selectorOf(subscription.query()));
        for (Group group : matchingGroups(subscription.query())) {
            group.counts.add(subscription.counts());
            group.nodes.forEach(index -> subscription.counts().add(index, 1));
        }
    }

    void unsubscribe(Subscription subscription) {
        subscriptions.remove(subscription);
        matchingGroups(subscription.query()).forEach(group -> group.counts.remove(subscription.counts()));
    }

    private static Selector selectorOf(PodQuery query) {
        List<String> namespaces = query.clauses().get(0).namespaces();
        return namespaces == null || namespaces.isEmpty()
                ? query.selector()
                : query.selector()
                        .and(Selector.of(List.of(new Requirement(NAMESPACE, Requirement.Operator.IN, namespaces))));
    }

    private Group createGroup(Identity identity) {
        Group group = new Group(identity);
        groups.put(identity, group);
        byLabel.add(group, group.indexed);
        for (Subscription subscription : subscriptions.matching(group.indexed)) {
            if (identity.matches(subscription.query())) {
                group.counts.add(subscription.counts());
            }
        }
        return group;
    }

    private void removeGroup(Group group) {
        groups.remove(group.identity);
        byLabel.remove(group);
    }

    private List<Group> matchingGroups(PodQuery query) {
        List<Group> found = byLabel.matching(selectorOf(query));
        found.removeIf(group -> !group.identity.matches(query));
        return found;
    }
}
