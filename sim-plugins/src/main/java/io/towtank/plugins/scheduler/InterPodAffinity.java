package io.towtank.plugins.scheduler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeFilter;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pod affinity and anti-affinity, both the pending pod's and that of the pods that are there. */
final class InterPodAffinity implements FilterPlugin, ScorePlugin {
    private static final Rejection NO_AFFINITY = Rejection.unresolvable("node(s) didn't match pod affinity rules");
    private static final Rejection REPELLED = Rejection.of("node(s) didn't match pod anti-affinity rules");
    private static final Rejection UNWANTED = Rejection.of("node(s) didn't satisfy existing pods anti-affinity rules");
    private static final Counts[] NO_COUNTS = {};

    private final Args args;
    private final Handle handle;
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

    private record Weighted(Counts counts, long weight) {}

    InterPodAffinity(Args args, Handle handle) {
        this.args = args;
        this.handle = handle;
        topology = Topology.of(handle.cluster());
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        Counts[] unwanting = unwanting(pod);
        boolean free = pod.spec().podAffinity().required().isEmpty()
                && pod.spec().podAntiAffinity().required().isEmpty();
        return free && allEmpty(unwanting)
                ? Filtering.skip()
                : Filtering.by(Filtering.Reads.CLUSTER, new Filter(pod, unwanting));
    }

    private final class Filter implements NodeFilter {
        private final Pod pod;
        private final Counts[] attracting;
        private final Counts[] repelling;
        private final boolean attractsItself;
        private Counts[] unwanting;
        private long termsMade = topology.termsMade();

        Filter(Pod pod, Counts[] unwanting) {
            this.pod = pod;
            this.unwanting = unwanting;
            List<PodAffinity.Term> affinity = pod.spec().podAffinity().required();
            List<PodAffinity.Term> antiAffinity = pod.spec().podAntiAffinity().required();
            // A pod counts for the required affinity only if it meets all of its terms.
            PodQuery all = query(pod, affinity);
            attractsItself = all.matches(pod.namespace(), pod.labels(), false);
            attracting = new Counts[affinity.size()];
            Arrays.setAll(
                    attracting,
                    i -> topology.counts(all, Domains.Scope.of(affinity.get(i).topologyKey())));
            repelling = new Counts[antiAffinity.size()];
            Arrays.setAll(repelling, i -> counts(pod, antiAffinity.get(i)));
        }

        @Override
        public @Nullable Rejection check(NodeInfo node) {
            if (attracting.length > 0 && !isAttracted(node)) {
                return NO_AFFINITY;
            }
            if (anyAround(repelling, node)) {
                return REPELLED;
            }
            if (termsMade != topology.termsMade()) {
                // A nominated pod has brought a term of its own.
                termsMade = topology.termsMade();
                unwanting = unwanting(pod);
            }
            return anyAround(unwanting, node) ? UNWANTED : null;
        }

        @Override
        public int retain(NodeInfo[] nodes, int from, int to) {
            if (attracting.length > 0 || termsMade != topology.termsMade()) {
                return NodeFilter.super.retain(nodes, from, to);
            }
            int end = to;
            for (Counts counts : repelling) {
                end = counts.retainVacant(nodes, from, end);
            }
            for (Counts counts : unwanting) {
                end = counts.retainVacant(nodes, from, end);
            }
            return end;
        }

        private boolean isAttracted(NodeInfo node) {
            boolean met = true;
            for (Counts counts : attracting) {
                if (counts.domains().of(node) == Domains.NONE) {
                    return false;
                }
                met &= counts.around(node) > 0;
            }
            // The first of a group that wants to be together may go anywhere.
            return met || (attractsItself && allEmpty(attracting));
        }
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        List<PodAffinity.Term> liked = pod.spec().podAffinity().preferred();
        List<PodAffinity.Term> disliked = pod.spec().podAntiAffinity().preferred();
        if (args.ignorePreferredTermsOfExistingPods() && liked.isEmpty() && disliked.isEmpty()) {
            return Scoring.skip();
        }
        List<Weighted> sources = new ArrayList<>();
        liked.forEach(term -> sources.add(new Weighted(counts(pod, term), term.weight())));
        disliked.forEach(term -> sources.add(new Weighted(counts(pod, term), -term.weight())));
        for (Topology.Held held : topology.termsSelecting(pod.labels())) {
            long weight =
                    switch (held.role) {
                        case REQUIRES -> args.hardPodAffinityWeight().orElse(1);
                        case PREFERS -> held.term.weight();
                        case AVOIDS -> -held.term.weight();
                        case FORBIDS -> 0;
                    };
            if (weight != 0 && reaches(held.term, held.namespaces, pod.namespace())) {
                sources.add(new Weighted(held.holders, weight));
            }
        }
        sources.removeIf(source -> source.counts().isEmpty());
        return sources.isEmpty()
                ? Scoring.skip()
                : Scoring.normalized(node -> sum(sources, node), InterPodAffinity::normalize);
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
            return pod -> (attracts(after, pod) && !attracts(old, pod)) || (repels(old, pod) && !repels(after, pod));
        });
        hints.onOwnChange((before, after) -> !before.labels().equals(after.labels()));
    }

    private boolean attracts(@Nullable Pod other, Pod pod) {
        List<PodAffinity.Term> terms = pod.spec().podAffinity().required();
        return other != null && !terms.isEmpty() && query(pod, terms).matches(other.namespace(), other.labels(), false);
    }

    private boolean repels(@Nullable Pod other, Pod pod) {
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
                    && reaches(term, term.namedNamespaces(other.namespace()), pod.namespace())) {
                return true;
            }
        }
        return false;
    }

    /** The holders of each required anti-affinity term that selects the pod. */
    private Counts[] unwanting(Pod pod) {
        List<Counts> found = new ArrayList<>(0);
        for (Topology.Held held : topology.termsSelecting(pod.labels())) {
            if (held.role == Topology.Role.FORBIDS && reaches(held.term, held.namespaces, pod.namespace())) {
                found.add(held.holders);
            }
        }
        return found.toArray(NO_COUNTS);
    }

    /** Whether a placed pod's term holds for the pods of that namespace. */
    private boolean reaches(PodAffinity.Term term, List<String> named, String namespace) {
        if (named.contains(namespace) || term.namespaceSelector().isNothing()) {
            return named.contains(namespace);
        }
        Unstructured found = handle.view(Kind.NAMESPACE).get(Kind.NAMESPACE.key(namespace));
        return term.namespaceSelector().matches(found == null ? Labels.NONE : found.labels());
    }

    private Counts counts(Pod pod, PodAffinity.Term term) {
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
        for (Unstructured namespace : handle.view(Kind.NAMESPACE).list()) {
            if (selector.matches(namespace.labels())) {
                names.add(namespace.name());
            }
        }
        return names;
    }

    private static boolean anyAround(Counts[] all, NodeInfo node) {
        for (Counts counts : all) {
            if (counts.around(node) > 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean allEmpty(Counts[] all) {
        for (Counts counts : all) {
            if (!counts.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private static long sum(List<Weighted> sources, NodeInfo node) {
        long sum = 0;
        for (int i = 0; i < sources.size(); i++) {
            sum += sources.get(i).weight() * sources.get(i).counts().around(node);
        }
        return sum;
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
