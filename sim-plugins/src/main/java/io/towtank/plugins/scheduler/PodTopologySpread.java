package io.towtank.plugins.scheduler;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.core.scheduler.BlockFilter;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import io.towtank.plugins.shared.SpreadRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Topology spread constraints: the hard ones filter, and the soft ones score. */
final class PodTopologySpread implements FilterPlugin, ScorePlugin {
    private static final String REASON = "node(s) didn't match pod topology spread constraints";
    private static final Rejection SKEWED = Rejection.of(REASON);
    private static final Rejection NO_LABEL = Rejection.unresolvable(REASON + " (missing required label)");

    private final Topology topology;
    private final SpreadDefaults defaultSelectors;
    private final SpreadFallback fallback;
    private final boolean systemDefaults;
    private final List<SpreadConstraint> defaults;
    private final SpecCache<Filtering> filters = new SpecCache<>(this::filterFor);
    private final SpecCache<SpreadScore.Term[]> softTerms = new SpecCache<>(this::softTermsOf);

    /** Spelt as in the configuration. */
    enum DefaultingType {
        System,
        List
    }

    record Args(
            List<Input> defaultConstraints,
            Optional<DefaultingType> defaultingType,
            Optional<Duration> scaleupTimeout) {
        Args {
            if (!defaultConstraints.isEmpty()
                    && defaultingType.orElse(DefaultingType.System) == DefaultingType.System) {
                throw new IllegalArgumentException("defaultConstraints need the defaultingType List");
            }
            defaultConstraints.forEach(Args::compile);
        }

        private static SpreadConstraint compile(Input constraint) {
            if (constraint.has("labelSelector")) {
                throw constraint.get("labelSelector").error("must be left out, as it is deduced for each pod");
            }
            constraint.only(
                    "maxSkew",
                    "topologyKey",
                    "whenUnsatisfiable",
                    "minDomains",
                    "nodeAffinityPolicy",
                    "nodeTaintsPolicy",
                    "matchLabelKeys");
            constraint.get("maxSkew").integer(1, Integer.MAX_VALUE);
            constraint.get("topologyKey").string();
            constraint.get("whenUnsatisfiable").oneOf("action", List.of("DoNotSchedule", "ScheduleAnyway"));
            return constraint.parsed(() -> SpreadConstraint.of(constraint.fields()));
        }
    }

    /** A constraint with the selector that it has for one pod. */
    private record Rule(SpreadConstraint constraint, Selector selector) {
        String key() {
            return constraint.topologyKey();
        }
    }

    /** A hard constraint: the pod fits where the domain's count is at most {@code slack} above the least. The next one follows it. */
    private record SkewFilter(
            DomainCounts counts,
            int slack,
            int minDomains,
            @Nullable SkewFilter next) implements BlockFilter {
        @Override
        public @Nullable Rejection check(NodeInfo node) {
            int domain = counts.domains().of(node.index());
            if (domain == Domains.NONE) {
                return NO_LABEL;
            }
            return counts.in(domain) > maxCount() ? SKEWED : next == null ? null : next.check(node);
        }

        @Override
        public long peersOf(int index) {
            return counts.peersOf(index) & (next == null ? -1 : next.peersOf(index));
        }

        private long maxCount() {
            return (long) slack + (counts.domains().size() < minDomains ? 0 : counts.min());
        }
    }

    PodTopologySpread(Args args, Handle handle) {
        topology = Topology.of(handle.cluster());
        defaultSelectors = new SpreadDefaults(handle);
        fallback = new SpreadFallback(handle.context(), args.scaleupTimeout());
        systemDefaults = args.defaultingType().orElse(DefaultingType.System) == DefaultingType.System;
        defaults = systemDefaults
                ? SpreadDefaults.system()
                : args.defaultConstraints().stream().map(Args::compile).toList();
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        if (systemDefaults && pod.spec().spreadConstraints().isEmpty()) {
            return Filtering.skip();
        }
        return dependsOnlyOnTemplate(pod) ? filters.get(pod, topology.evictions()) : filterFor(pod);
    }

    private boolean dependsOnlyOnTemplate(Pod pod) {
        return !pod.spec().spreadConstraints().isEmpty() && !fallback.mayRelax(pod);
    }

    private Filtering filterFor(Pod pod) {
        List<Rule> rules = rules(pod, constraint -> filters(constraint, pod));
        if (rules.isEmpty()) {
            return Filtering.skip();
        }
        List<String> keys = keysOf(rules);
        SkewFilter all = null;
        for (int i = rules.size() - 1; i >= 0; i--) {
            Rule rule = rules.get(i);
            int slack = rule.constraint().maxSkew() - (rule.selector().matches(pod.labels()) ? 1 : 0);
            all = new SkewFilter(
                    counts(pod, rule, scope(pod, rule, keys)),
                    slack,
                    rule.constraint().minDomains(),
                    all);
        }
        return Filtering.by(
                fallback.appliesTo(pod) ? Filtering.Reads.ANYTHING : Filtering.Reads.CLUSTER,
                Objects.requireNonNull(all));
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        SpreadScore.Term[] terms =
                dependsOnlyOnTemplate(pod) ? softTerms.get(pod, topology.evictions()) : softTermsOf(pod);
        return terms.length == 0 ? Scoring.skip() : new SpreadScore(terms, needsAllKeys(pod)).over(feasible);
    }

    /** Under the built-in defaults a node without a zone is still spread by its host name. */
    private boolean needsAllKeys(Pod pod) {
        return !systemDefaults || !pod.spec().spreadConstraints().isEmpty();
    }

    private SpreadScore.Term[] softTermsOf(Pod pod) {
        List<Rule> rules = rules(pod, constraint -> !filters(constraint, pod));
        List<String> keys = needsAllKeys(pod) ? keysOf(rules) : List.of();
        SpreadScore.Term[] terms = new SpreadScore.Term[rules.size()];
        for (int i = 0; i < terms.length; i++) {
            Rule rule = rules.get(i);
            boolean byNode = rule.key().equals(Labels.HOSTNAME);
            DomainCounts counts = counts(pod, rule, byNode ? Domains.Scope.onEachNode() : scope(pod, rule, keys));
            terms[i] = new SpreadScore.Term(counts, rule.constraint().maxSkew(), byNode);
        }
        return terms;
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, (before, after) -> {
            if (before != null
                    && after != null
                    && before.labels().equals(after.labels())
                    && before.taints().equals(after.taints())) {
                return Hints.NONE;
            }
            return pod -> fallback.appliesTo(pod) || hasKeys(before, pod) || hasKeys(after, pod);
        });
        hints.on(
                Kind.POD,
                (before, after) -> Hints.changesBoundPods(before, after)
                        ? pod -> countedBy(before, pod) != countedBy(after, pod)
                        : Hints.NONE);
        fallback.hints(hints);
        hints.onOwnChange((before, after) -> !before.labels().equals(after.labels())
                || !before.spec().tolerations().equals(after.spec().tolerations()));
    }

    private boolean hasKeys(@Nullable Node node, Pod pod) {
        return node != null
                && keysOf(rules(pod, SpreadConstraint::hard)).stream().allMatch(node.labels()::has);
    }

    /** Which of the pod's hard constraints count the other pod, one bit for each. */
    private long countedBy(@Nullable Pod other, Pod pod) {
        long bits = 0;
        if (other != null && other.isBound() && other.namespace().equals(pod.namespace())) {
            for (Rule rule : rules(pod, SpreadConstraint::hard)) {
                bits = Long.rotateLeft(bits, 1) | (rule.selector().matches(other.labels()) ? 1 : 0);
            }
        }
        return bits;
    }

    private boolean filters(SpreadConstraint constraint, Pod pod) {
        return constraint.hard() && !fallback.relaxes(constraint, pod);
    }

    private List<Rule> rules(Pod pod, Predicate<SpreadConstraint> wanted) {
        List<SpreadConstraint> own = pod.spec().spreadConstraints();
        List<Rule> rules = new ArrayList<>(0);
        Selector deduced = null;
        for (SpreadConstraint constraint : own.isEmpty() ? defaults : own) {
            if (!wanted.test(constraint)) {
                continue;
            }
            if (own.isEmpty()) {
                deduced = deduced == null ? defaultSelectors.selectorOf(pod) : deduced;
                if (deduced.isEverything()) {
                    break;
                }
            }
            rules.add(new Rule(constraint, deduced == null ? SpreadRules.selectorOf(constraint, pod) : deduced));
        }
        return rules;
    }

    private DomainCounts counts(Pod pod, Rule rule, Domains.Scope scope) {
        Selector selector = rule.selector().isEverything() ? Selector.NOTHING : rule.selector();
        return topology.counts(
                new PodQuery(List.of(new PodQuery.Clause(selector, List.of(pod.namespace()))), false), scope);
    }

    private static Domains.Scope scope(Pod pod, Rule rule, List<String> keys) {
        NodeAffinity affinity = pod.spec().nodeAffinity();
        return new Domains.Scope(
                rule.key(),
                false,
                keys.size() > 1 ? keys : List.of(),
                rule.constraint().honorsNodeAffinity() && !affinity.matchesEveryNode() ? affinity : null,
                rule.constraint().honorsTaints() ? pod.spec().tolerations() : null);
    }

    private static List<String> keysOf(List<Rule> rules) {
        List<String> keys = new ArrayList<>(rules.size());
        rules.forEach(rule -> keys.add(rule.key()));
        return keys;
    }
}
