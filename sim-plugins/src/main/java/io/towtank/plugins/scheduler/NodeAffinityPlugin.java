package io.towtank.plugins.scheduler;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Requirement;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** NodeAffinity: a pod's node selector and node affinity, and the affinity that its profile adds. */
final class NodeAffinityPlugin implements FilterPlugin, ScorePlugin {
    private static final Rejection NOT_ENFORCED =
            Rejection.unresolvable("node(s) didn't match scheduler-enforced node affinity");
    private static final Rejection NOT_MATCHED =
            Rejection.unresolvable("node(s) didn't match Pod's node affinity/selector");
    private static final int FITS = 0;
    private static final int FAILS_ADDED = 1;
    private static final int FAILS_OWN = 2;

    private final NodeAffinity added;
    private final Function<Pod, NodeResultCache<NodeAffinity>.Results> filterResults;
    private final Function<Pod, NodeResultCache<NodeAffinity>.Results> preferences;

    record Args(Input addedAffinity) {
        Args {
            addedAffinity.only(
                    "requiredDuringSchedulingIgnoredDuringExecution",
                    "preferredDuringSchedulingIgnoredDuringExecution");
            compile(addedAffinity);
        }

        private static NodeAffinity compile(Input affinity) {
            return affinity.parsed(() -> NodeAffinity.of(Labels.NONE, affinity.fields()));
        }
    }

    NodeAffinityPlugin(Args args, Handle handle) {
        NodeAffinity enforced = Args.compile(args.addedAffinity());
        added = enforced;
        filterResults = new NodeResultCache<NodeAffinity>(
                        handle.cluster(), (own, node) -> filterResult(enforced, own, node))
                .byPod(PodSpec::nodeAffinity);
        preferences = new NodeResultCache<NodeAffinity>(
                        handle.cluster(), (own, node) -> own.preferenceFor(node) + enforced.preferenceFor(node))
                .byPod(PodSpec::nodeAffinity);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        NodeAffinity own = pod.spec().nodeAffinity();
        if (own.matchesEveryNode() && added.matchesEveryNode()) {
            return Filtering.skip();
        }
        Set<String> names = namedNodes(own.required());
        if (names == null) {
            return filterResults.apply(pod).filtering(NodeAffinityPlugin::rejection);
        }
        return names.isEmpty()
                ? Filtering.refuse("pod affinity terms conflict")
                : Filtering.by(Filtering.Reads.NODE, node -> rejection(filterResult(added, own, node.node())))
                        .onlyOn(names);
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        NodeAffinity own = pod.spec().nodeAffinity();
        return own.preferred().isEmpty() && added.preferred().isEmpty()
                ? Scoring.skip()
                : preferences.apply(pod).scoring(Scoring::higherIsBetter);
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(Kind.NODE, (before, after) -> {
            if (after == null || (before != null && before.labels().equals(after.labels()))) {
                return Hints.NONE;
            }
            return pod -> fits(pod, after) && (before == null || !fits(pod, before));
        });
    }

    private boolean fits(Pod pod, Node node) {
        return filterResult(added, pod.spec().nodeAffinity(), node) == FITS;
    }

    private static int filterResult(NodeAffinity added, NodeAffinity own, Node node) {
        return !added.matches(node) ? FAILS_ADDED : own.matches(node) ? FITS : FAILS_OWN;
    }

    private static @Nullable Rejection rejection(int filterResult) {
        return filterResult == FITS ? null : filterResult == FAILS_ADDED ? NOT_ENFORCED : NOT_MATCHED;
    }

    /** The nodes that the terms name, if every one of them names some, as a DaemonSet's pod does. */
    private static @Nullable Set<String> namedNodes(@Nullable NodeSelector required) {
        if (required == null || required.terms().isEmpty()) {
            return null;
        }
        Set<String> names = new TreeSet<>();
        for (NodeSelector.Term term : required.terms()) {
            List<String> common = null;
            for (Requirement requirement : term.names()) {
                if (requirement.operator() == Requirement.Operator.IN) {
                    common = new ArrayList<>(common == null ? requirement.values() : common);
                    common.retainAll(requirement.values());
                }
            }
            if (common == null) {
                return null;
            }
            names.addAll(common);
        }
        return names;
    }
}
