package io.towtank.plugins.scheduler;

import io.towtank.core.actor.LazyIndex;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.NodeInfo;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps pod counts by topology domain up to date: those that pending pods query, and those of the existing pods that
 * have each affinity term. A count is created on first use, and dropped after long disuse.
 */
final class Topology implements ClusterIndex, LazyIndex {
    /** A count is dropped if none of this many consecutive requests has used it. */
    static final int PERIOD = 16_384;

    enum Role {
        REQUIRED_AFFINITY,
        REQUIRED_ANTI_AFFINITY,
        PREFERRED_AFFINITY,
        PREFERRED_ANTI_AFFINITY
    }

    /** An affinity term, with the counts of the existing pods that have it. */
    static final class ExistingTerm {
        final Role role;
        final PodAffinity.Term term;
        final List<String> namespaces;
        final DomainCounts podCounts;
        private int pods;

        private ExistingTerm(TermKey key, DomainCounts podCounts) {
            this.role = key.role();
            this.term = key.term();
            this.namespaces = key.namespaces();
            this.podCounts = podCounts;
        }
    }

    private record TermKey(Role role, PodAffinity.Term term, List<String> namespaces) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof TermKey that
                    && role == that.role
                    && Objects.equals(term, that.term)
                    && namespaces.equals(that.namespaces);
        }

        @Override
        public int hashCode() {
            return (term.selector().hashCode() * 31 + term.namespaceSelector().hashCode()) * 31 + namespaces.hashCode();
        }
    }

    private record CountKey(PodQuery query, Domains.Scope scope) {}

    private final Cluster cluster;
    private final Map<Domains.Scope, Domains> domains = new LinkedHashMap<>();
    private final Map<TermKey, ExistingTerm> existingTerms = new LinkedHashMap<>();
    private final TermIndex termIndex = new TermIndex();
    private Map<CountKey, PodGroups.Subscription> used = new LinkedHashMap<>();
    private Map<CountKey, PodGroups.Subscription> unused = new LinkedHashMap<>();
    private @Nullable PodGroups groups;
    private int requests;
    private long termsVersion;
    private long evictions;
    private boolean hasScoringTerms;

    private Topology(Cluster cluster) {
        this.cluster = cluster;
    }

    static Topology of(Cluster cluster) {
        return cluster.index(Topology.class, Topology::new);
    }

    /** The counts are live, and valid for the current scheduling attempt and until {@link #evictions()} grows. */
    DomainCounts counts(PodQuery query, Domains.Scope scope) {
        countRequestAndEvict();
        return used.computeIfAbsent(new CountKey(query, scope), key -> {
                    PodGroups.Subscription subscription = unused.remove(key);
                    if (subscription == null) {
                        subscription = new PodGroups.Subscription(query, new DomainCounts(domainsOf(scope)));
                        groups().subscribe(subscription);
                    }
                    return subscription;
                })
                .counts();
    }

    private Domains domainsOf(Domains.Scope scope) {
        return domains.computeIfAbsent(scope, unseen -> new Domains(scope, cluster));
    }

    /** Returns the terms that select such a pod. Some may have no pods left. */
    List<ExistingTerm> termsSelecting(String namespace, Labels labels, Supplier<Labels> namespaceLabels) {
        return termIndex.selecting(namespace, labels, namespaceLabels);
    }

    boolean hasTerms() {
        return !existingTerms.isEmpty();
    }

    /** Grows whenever counts may have been dropped. */
    long evictions() {
        return evictions;
    }

    /** Whether a pod has ever had a term other than required anti-affinity. */
    boolean hasScoringTerms() {
        return hasScoringTerms;
    }

    /** Grows whenever a new term appears. */
    long termsVersion() {
        return termsVersion;
    }

    /** The number of counts and terms that are maintained. */
    int size() {
        return used.size() + unused.size() + existingTerms.size();
    }

    @Override
    public void nodeAdded(NodeInfo node) {
        domains.values().forEach(each -> each.add(node));
    }

    @Override
    public void nodeRemoved(NodeInfo node) {
        domains.values().forEach(each -> each.remove(node));
    }

    @Override
    public boolean countsAlike(Node before, Node after) {
        for (Domains.Scope scope : domains.keySet()) {
            if (!Objects.equals(scope.valueOf(before), scope.valueOf(after))
                    || scope.includes(before) != scope.includes(after)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean servesNodeFilters() {
        return false;
    }

    @Override
    public void podAdded(Pod pod, NodeInfo node) {
        count(pod, node, 1);
    }

    @Override
    public void podRemoved(Pod pod, NodeInfo node) {
        count(pod, node, -1);
    }

    private void count(Pod pod, NodeInfo node, int change) {
        if (groups != null) {
            groups.count(pod, node, change);
        }
        PodAffinity affinity = pod.spec().podAffinity();
        PodAffinity antiAffinity = pod.spec().podAntiAffinity();
        if (!affinity.isEmpty() || !antiAffinity.isEmpty()) {
            countTerms(Role.REQUIRED_AFFINITY, affinity.required(), pod, node, change);
            countTerms(Role.PREFERRED_AFFINITY, affinity.preferred(), pod, node, change);
            countTerms(Role.REQUIRED_ANTI_AFFINITY, antiAffinity.required(), pod, node, change);
            countTerms(Role.PREFERRED_ANTI_AFFINITY, antiAffinity.preferred(), pod, node, change);
        }
    }

    private void countTerms(Role role, List<PodAffinity.Term> terms, Pod pod, NodeInfo node, int change) {
        for (PodAffinity.Term term : terms) {
            TermKey key = new TermKey(role, term, term.namedNamespaces(pod.namespace()));
            ExistingTerm entry = existingTerms.get(key);
            if (entry == null) {
                countRequestAndEvict();
                entry = new ExistingTerm(key, new DomainCounts(domainsOf(Domains.Scope.of(term.topologyKey()))));
                existingTerms.put(key, entry);
                termIndex.add(entry);
                termsVersion++;
                hasScoringTerms |= role != Role.REQUIRED_ANTI_AFFINITY;
            }
            entry.pods += change;
            entry.podCounts.add(node.index(), change);
        }
    }

    @Override
    public void build() {
        groups();
    }

    private PodGroups groups() {
        if (groups == null) {
            PodGroups all = new PodGroups();
            for (NodeInfo node : cluster.nodes()) {
                node.pods().forEach(pod -> all.count(pod, node, 1));
            }
            groups = all;
        }
        return groups;
    }

    private void countRequestAndEvict() {
        if (++requests < PERIOD) {
            return;
        }
        requests = 0;
        evictions++;
        unused.values().forEach(subscription -> groups().unsubscribe(subscription));
        unused = used;
        used = new LinkedHashMap<>();
        Set<Domains> needed = new HashSet<>();
        unused.values().forEach(subscription -> needed.add(subscription.counts().domains()));
        for (Iterator<ExistingTerm> terms = existingTerms.values().iterator(); terms.hasNext(); ) {
            ExistingTerm term = terms.next();
            if (term.pods == 0) {
                terms.remove();
                termIndex.remove(term);
            } else {
                needed.add(term.podCounts.domains());
            }
        }
        domains.values().retainAll(needed);
    }
}
