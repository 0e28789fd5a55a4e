package io.towtank.plugins.scheduler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import java.util.List;
import java.util.Optional;

/** Keeps a pod off nodes without room for its requests, and scores the others by how full they would be. */
final class NodeResourcesFit implements FilterPlugin, ScorePlugin {
    private final Args args;
    private final ResourceTable table;
    private final ScoringStrategy strategy;
    private final ResourceNameCheck nameCheck;
    private final ResourceFilter resourceFilter;

    record Args(
            List<String> ignoredResources,
            List<String> ignoredResourceGroups,
            Optional<ScoringStrategy> scoringStrategy) {
        Args {
            for (String group : ignoredResourceGroups) {
                if (group.contains("/")) {
                    throw new IllegalArgumentException("the resource group " + group + " must not contain a /");
                }
            }
        }

        boolean ignores(String resource) {
            int slash = resource.indexOf('/');
            boolean extended = slash > 0 && !resource.contains("kubernetes.io/");
            return extended
                    && (ignoredResources.contains(resource)
                            || ignoredResourceGroups.contains(resource.substring(0, slash)));
        }
    }

    NodeResourcesFit(Args args, Handle handle) {
        this.args = args;
        strategy = args.scoringStrategy().orElse(ScoringStrategy.DEFAULT);
        nameCheck = new ResourceNameCheck("NodeResourcesFit", strategy.resources(), handle);
        table = ResourceTable.of(handle.cluster());
        resourceFilter = new ResourceFilter(table);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        Resources requests = pod.spec().requests();
        return Filtering.by(Filtering.Reads.NODE, resourceFilter.filter(requests, otherResources(requests)));
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        nameCheck.warnOnce();
        table.keepScoredRequests();
        return strategy.scoring(ScoredRequests.ofPending(pod.spec()), table);
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(
                Kind.POD,
                (before, after) -> Hints.freesRoom(before, after)
                                || (before != null && after != null && before.isBound() && shrank(before, after))
                        ? Hints.ALL
                        : Hints.NONE);
        hints.onOwnChange(NodeResourcesFit::shrank);
        hints.on(Kind.NODE, (before, after) -> {
            if (after == null || (before != null && before.allocatable().equals(after.allocatable()))) {
                return Hints.NONE;
            }
            Resources oldAllocatable = before == null ? Resources.NONE : before.allocatable();
            return pod ->
                    grewEnough(oldAllocatable, after.allocatable(), pod.spec().requests());
        });
    }

    private static boolean shrank(Pod before, Pod after) {
        Resources old = Resizes.counted(before).spec().requests();
        Resources now = Resizes.counted(after).spec().requests();
        return now.cpu() < old.cpu() || now.memory() < old.memory();
    }

    private List<String> otherResources(Resources requests) {
        if (requests.ephemeralStorage() == 0 && requests.otherNames().isEmpty()) {
            return List.of();
        }
        List<String> names = requests.names();
        names.removeIf(name -> ResourceFilter.COMMON.contains(name) || args.ignores(name));
        return names;
    }

    private boolean grewEnough(Resources before, Resources after, Resources requests) {
        boolean grew = false;
        for (String name : requests.names()) {
            if (!args.ignores(name) && requests.get(name) > after.get(name)) {
                return false;
            }
            grew |= after.get(name) > before.get(name);
        }
        return grew;
    }
}
