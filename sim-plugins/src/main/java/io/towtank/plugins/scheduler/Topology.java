package io.towtank.plugins.scheduler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.SelectorIndex;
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
import org.jspecify.annotations.Nullable;

/**
 * Counts of pods by topology domain, kept up as pods and nodes come and go: those that pending pods ask for, and those of
 * the placed pods that hold each affinity term. A count is made on first need, and dropped after long disuse.
 */
final class Topology implements ClusterIndex {
    /** So many requests make a period; what a whole period has not used is dropped. */
    static final int PERIOD = 16_384;

    /** What a placed pod's term means for the pods that it selects. */
    enum Role {
        REQUIRES,
        FORBIDS,
        PREFERS,
        AVOIDS
    }

    /** A term, and the placed pods that hold it. */
    static final class Held {
        final Role role;
        final PodAffinity.Term term;
        final List<String> namespaces;
        final Counts holders;
        private int pods;

        private Held(HeldKey key, Counts holders) {
            this.role = Role.valueOf(key.role());
            this.term = key.term();
            this.namespaces = key.namespaces();
            this.holders = holders;
        }
    }

    private record HeldKey(String role, PodAffinity.Term term, List<String> namespaces) {}

    private record CountKey(PodQuery query, Domains.Scope scope) {}

    private final Cluster cluster;
    private final Map<Domains.Scope, Domains> domains = new LinkedHashMap<>();
    private final Map<HeldKey, Held> held = new LinkedHashMap<>();
    private final SelectorIndex<Held> heldBySelector = new SelectorIndex<>();
    private Map<CountKey, PodGroups.Subscription> used = new LinkedHashMap<>();
    private Map<CountKey, PodGroups.Subscription> unused = new LinkedHashMap<>();
    private @Nullable PodGroups groups;
    private int requests;
    private long termsMade;

    private Topology(Cluster cluster) {
        this.cluster = cluster;
    }

    static Topology of(Cluster cluster) {
        return cluster.index(Topology.class, Topology::new);
    }

    /** Live counts, good for the attempt in which they are asked for. */
    Counts counts(PodQuery query, Domains.Scope scope) {
        tick();
        return used.computeIfAbsent(new CountKey(query, scope), key -> {
                    PodGroups.Subscription subscription = unused.remove(key);
                    if (subscription == null) {
                        subscription = new PodGroups.Subscription(query, new Counts(domainsOf(scope)));
                        groups().subscribe(subscription);
                    }
                    return subscription;
                })
                .counts();
    }

    private Domains domainsOf(Domains.Scope scope) {
        return domains.computeIfAbsent(scope, unseen -> new Domains(scope, cluster));
    }

    /** The terms whose label selector matches, whatever their namespaces. Some may have no holder left. */
    List<Held> termsSelecting(Labels labels) {
        return heldBySelector.matching(labels);
    }

    /** Changes whenever {@link #termsSelecting} may have more to tell. */
    long termsMade() {
        return termsMade;
    }

    /** How many counts and terms are kept up. */
    int size() {
        return used.size() + unused.size() + held.size();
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
            hold(Role.REQUIRES, affinity.required(), pod, node, change);
            hold(Role.PREFERS, affinity.preferred(), pod, node, change);
            hold(Role.FORBIDS, antiAffinity.required(), pod, node, change);
            hold(Role.AVOIDS, antiAffinity.preferred(), pod, node, change);
        }
    }

    private void hold(Role role, List<PodAffinity.Term> terms, Pod pod, NodeInfo node, int change) {
        for (PodAffinity.Term term : terms) {
            HeldKey key = new HeldKey(role.name(), term, term.namedNamespaces(pod.namespace()));
            Held entry = held.get(key);
            if (entry == null) {
                tick();
                entry = new Held(key, new Counts(domainsOf(Domains.Scope.of(term.topologyKey()))));
                held.put(key, entry);
                heldBySelector.put(entry, term.selector());
                termsMade++;
            }
            entry.pods += change;
            entry.holders.add(node, change);
        }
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

    private void tick() {
        if (++requests < PERIOD) {
            return;
        }
        requests = 0;
        unused.values().forEach(subscription -> groups().unsubscribe(subscription));
        unused = used;
        used = new LinkedHashMap<>();
        Set<Domains> needed = new HashSet<>();
        unused.values().forEach(subscription -> needed.add(subscription.counts().domains()));
        for (Iterator<Held> terms = held.values().iterator(); terms.hasNext(); ) {
            Held term = terms.next();
            if (term.pods == 0) {
                terms.remove();
                heldBySelector.remove(term);
            } else {
                needed.add(term.holders.domains());
            }
        }
        domains.values().retainAll(needed);
    }
}
