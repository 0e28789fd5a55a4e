package io.towtank.plugins.scheduler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.Selector;
import io.towtank.core.scheduler.BlockFilter;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies the pod affinity and anti-affinity of both the incoming pod and the existing pods. */
final class InterPodAffinity implements FilterPlugin, ScorePlugin {
    private static final Rejection NO_AFFINITY = Rejection.unresolvable("node(s) didn't match pod affinity rules");
    private static final Rejection ANTI_AFFINITY = Rejection.of("node(s) didn't match pod anti-affinity rules");
    private static final Rejection EXISTING_ANTI_AFFINITY =
            Rejection.of("node(s) didn't satisfy existing pods anti-affinity rules");
    private static final DomainCounts[] NO_COUNTS = {};

    private final Args args;
    private final NamespaceLabels namespaceLabels;
    private final SpecCache<RequiredTerms> requiredTerms = new SpecCache<>(this::requiredTermsOf);
    private final Topology topology;

    record Args(Optional<Integer> hardPodAffinityWeight, boolean ignorePreferredTermsOfExistingPods) {
        Args {
            if (hardPodAffinityWeight
                    .filter(weight -> weight < 0 || weight > 100)
                    .isPresent()) {
                throw new IllegalArgumentException("hardPodAffinityWeight must lie between 0 and 100");
            }
        }
    }

    /** The counts for a pod's own required terms. */
    private static final class RequiredTerms {
        final DomainCounts[] affinity;
        final DomainCounts[] antiAffinity;
        boolean matchesOwnAffinity;

        RequiredTerms(int affinityTerms, int antiAffinityTerms) {
            affinity = new DomainCounts[affinityTerms];
            antiAffinity = new DomainCounts[antiAffinityTerms];
        }
    }

    private record Weighted(DomainCounts counts, long weight) {}

    InterPodAffinity(Args args, Handle handle) {
        this.args = args;
        namespaceLabels = new NamespaceLabels(handle);
        topology = Topology.of(handle.cluster());
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        DomainCounts[] existingAntiAffinity = existingAntiAffinity(pod);
        boolean hasNoTerms = pod.spec().podAffinity().required().isEmpty()
                && pod.spec().podAntiAffinity().required().isEmpty();
        return hasNoTerms && allEmpty(existingAntiAffinity)
                ? Filtering.skip()
                : Filtering.by(Filtering.Reads.CLUSTER, new Filter(pod, existingAntiAffinity));
    }

    private RequiredTerms requiredTermsOf(Pod pod) {
        List<PodAffinity.Term> affinity = pod.spec().podAffinity().required();
        List<PodAffinity.Term> antiAffinity = pod.spec().podAntiAffinity().required();
        RequiredTerms terms = new RequiredTerms(affinity.size(), antiAffinity.size());
        // A pod counts for the required affinity only if it meets all of its terms.
        PodQuery all = query(pod, affinity);
        terms.matchesOwnAffinity = all.matches(pod.namespace(), pod.labels(), false);
        Arrays.setAll(
                terms.affinity,
                i -> topology.counts(all, Domains.Scope.of(affinity.get(i).topologyKey())));
        Arrays.setAll(terms.antiAffinity, i -> counts(pod, antiAffinity.get(i)));
        return terms;
    }

    private static boolean selectsNamespaces(PodAffinity affinity) {
        for (PodAffinity.Term term : affinity.required()) {
            if (!term.namespaceSelector().isNothing()) {
                return true;
            }
        }
        return false;
    }

    private List<Topology.ExistingTerm> termsSelecting(Pod pod) {
        return topology.hasTerms()
                ? topology.termsSelecting(pod.namespace(), pod.labels(), () -> namespaceLabels.of(pod.namespace()))
                : List.of();
    }

    private final class Filter implements BlockFilter {
        private final Pod pod;
        private final RequiredTerms own;
        private DomainCounts[] existingAntiAffinity;
        private long termsVersion = topology.termsVersion();

        Filter(Pod pod, DomainCounts[] existingAntiAffinity) {
            this.pod = pod;
            this.existingAntiAffinity = existingAntiAffinity;
            own = selectsNamespaces(pod.spec().podAffinity())
                            || selectsNamespaces(pod.spec().podAntiAffinity())
                    ? requiredTermsOf(pod)
                    : requiredTerms.get(pod, topology.evictions());
        }

        @Override
        public @Nullable Rejection check(NodeInfo node) {
            if (own.affinity.length > 0 && !satisfiesAffinity(node)) {
                return NO_AFFINITY;
            }
            if (anyInDomain(own.antiAffinity, node)) {
                return ANTI_AFFINITY;
            }
            if (termsVersion != topology.termsVersion()) {
                // A nominated pod has brought a term of its own.
                termsVersion = topology.termsVersion();
                existingAntiAffinity = existingAntiAffinity(pod);
            }
            return anyInDomain(existingAntiAffinity, node) ? EXISTING_ANTI_AFFINITY : null;
        }

        @Override
        public long peersOf(int index) {
            return peersIn(own.affinity, index)
                    & peersIn(own.antiAffinity, index)
                    & peersIn(existingAntiAffinity, index);
        }

        private boolean satisfiesAffinity(NodeInfo node) {
            boolean met = true;
            for (DomainCounts counts : own.affinity) {
                if (counts.domains().of(node.index()) == Domains.NONE) {
                    return false;
                }
                met &= counts.inDomainOf(node.index()) > 0;
            }
            // The first pod of a group with affinity to itself may go anywhere.
            return met || (own.matchesOwnAffinity && allEmpty(own.affinity));
        }
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        List<PodAffinity.Term> preferred = pod.spec().podAffinity().preferred();
        List<PodAffinity.Term> avoided = pod.spec().podAntiAffinity().preferred();
        if (preferred.isEmpty()
                && avoided.isEmpty()
                && (args.ignorePreferredTermsOfExistingPods() || !topology.hasScoringTerms())) {
            return Scoring.skip();
        }
        List<Weighted> sources = new ArrayList<>();
        preferred.forEach(term -> sources.add(new Weighted(counts(pod, term), term.weight())));
        avoided.forEach(term -> sources.add(new Weighted(counts(pod, term), -term.weight())));
        for (Topology.ExistingTerm existing : termsSelecting(pod)) {
            long weight =
                    switch (existing.role) {
                        case REQUIRED_AFFINITY -> args.hardPodAffinityWeight().orElse(1);
                        case PREFERRED_AFFINITY -> existing.term.weight();
                        case PREFERRED_ANTI_AFFINITY -> -existing.term.weight();
                        case REQUIRED_ANTI_AFFINITY -> 0;
                    };
            if (weight != 0) {
                sources.add(new Weighted(existing.podCounts, weight));
            }
        }
        sources.removeIf(source -> source.counts().isEmpty());
        return sources.isEmpty() ? Scoring.skip() : score(sources);
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(Kind.NODE, (before, after) -> Hints.bringsNewLabels(before, after) ? Hints.ALL : Hints.NONE);
        hints.on(Kind.POD, (before, after) -> {
            if (!Hints.changesBoundPods(before, after)) {
                return Hints.NONE;
            }
            Pod old = before != null && before.isBound() ? before : null;
            return pod -> (matchesAffinity(after, pod) && !matchesAffinity(old, pod))
                    || (violatesAntiAffinity(old, pod) && !violatesAntiAffinity(after, pod));
        });
        hints.onOwnChange((before, after) -> !before.labels().equals(after.labels()));
    }

    private boolean matchesAffinity(@Nullable Pod other, Pod pod) {
        List<PodAffinity.Term> terms = pod.spec().podAffinity().required();
        return other != null && !terms.isEmpty() && query(pod, terms).matches(other.namespace(), other.labels(), false);
    }

    private boolean violatesAntiAffinity(@Nullable Pod other, Pod pod) {
        if (other == null) {
            return false;
        }
        for (PodAffinity.Term term : pod.spec().podAntiAffinity().required()) {
            if (term.selector().matches(other.labels())
                    && query(pod, List.of(term)).matches(other.namespace(), other.labels(), false)) {
                return true;
            }
        }
        for (PodAffinity.Term term : other.spec().podAntiAffinity().required()) {
            if (term.selector().matches(pod.labels())
                    && coversNamespace(term, term.namedNamespaces(other.namespace()), pod.namespace())) {
                return true;
            }
        }
        return false;
    }

    /** Returns the counts of the existing pods whose required anti-affinity selects the pod, one for each term. */
    private DomainCounts[] existingAntiAffinity(Pod pod) {
        List<Topology.ExistingTerm> terms = termsSelecting(pod);
        if (terms.isEmpty()) {
            return NO_COUNTS;
        }
        List<DomainCounts> found = new ArrayList<>(terms.size());
        for (Topology.ExistingTerm existing : terms) {
            if (existing.role == Topology.Role.REQUIRED_ANTI_AFFINITY) {
                found.add(existing.podCounts);
            }
        }
        return found.toArray(NO_COUNTS);
    }

    private boolean coversNamespace(PodAffinity.Term term, List<String> named, String namespace) {
        if (named.contains(namespace) || term.namespaceSelector().isNothing()) {
            return named.contains(namespace);
        }
        return term.namespaceSelector().matches(namespaceLabels.of(namespace));
    }

    private DomainCounts counts(Pod pod, PodAffinity.Term term) {
        return topology.counts(query(pod, List.of(term)), Domains.Scope.of(term.topologyKey()));
    }

    private PodQuery query(Pod pod, List<PodAffinity.Term> terms) {
        List<PodQuery.Clause> clauses = new ArrayList<>(terms.size());
        terms.forEach(term -> clauses.add(new PodQuery.Clause(term.selector(), namespaces(pod, term))));
        return new PodQuery(clauses, true);
    }

    /** The namespaces of a pending pod's term; {@code null} for all. */
    private @Nullable List<String> namespaces(Pod pod, PodAffinity.Term term) {
        Selector selector = term.namespaceSelector();
        if (selector.isNothing()) {
            return term.namedNamespaces(pod.namespace());
        }
        // Upstream tries the selector on an empty set of labels too, so a lone NotIn selects every namespace.
        if (selector.matches(Labels.NONE)) {
            return null;
        }
        List<String> names = new ArrayList<>(term.namespaces());
        names.addAll(namespaceLabels.matching(selector));
        return names;
    }

    private static boolean anyInDomain(DomainCounts[] all, NodeInfo node) {
        for (DomainCounts counts : all) {
            if (counts.inDomainOf(node.index()) > 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean allEmpty(DomainCounts[] all) {
        for (DomainCounts counts : all) {
            if (!counts.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private static long peersIn(DomainCounts[] all, int index) {
        long peers = -1;
        for (DomainCounts counts : all) {
            peers &= counts.peersOf(index);
        }
        return peers;
    }

    private static Scoring score(List<Weighted> sources) {
        DomainCounts[] all = new DomainCounts[sources.size()];
        Arrays.setAll(all, i -> sources.get(i).counts());
        Scoring.Bulk sum = (indexes, count, scores) -> {
            Arrays.fill(scores, 0, count, 0);
            for (Weighted source : sources) {
                for (int i = 0; i < count; i++) {
                    scores[i] += source.weight() * source.counts().inDomainOf(indexes[i]);
                }
            }
        };
        return Scoring.forPeers(index -> peersIn(all, index), sum, InterPodAffinity::normalize);
    }

    private static void normalize(long[] scores, int count) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            min = Math.min(min, scores[i]);
            max = Math.max(max, scores[i]);
        }
        for (int i = 0; i < count; i++) {
            scores[i] = max == min ? 0 : (long) (Scoring.MAX * ((double) (scores[i] - min) / (double) (max - min)));
        }
    }
}
