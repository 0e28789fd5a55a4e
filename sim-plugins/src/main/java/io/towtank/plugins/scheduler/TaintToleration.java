package io.towtank.plugins.scheduler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Toleration;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ScorePlugin;
import io.towtank.core.scheduler.Scoring;
import java.util.List;
import java.util.function.Function;

/** Keeps pods off nodes whose taints they do not tolerate, and away from those that only prefer so. */
final class TaintToleration implements FilterPlugin, ScorePlugin {
    private static final Rejection TAINTED = Rejection.unresolvable("node(s) had untolerated taint(s)");
    private static final Scoring ALL_CLEAN = Scoring.constant(Scoring.MAX);

    private final TaintCounts taintCounts;
    private final Function<Pod, NodeResultCache<List<Toleration>>.Results> hard;
    private final Function<Pod, NodeResultCache<List<Toleration>>.Results> soft;

    TaintToleration(Handle handle) {
        taintCounts = TaintCounts.of(handle.cluster());
        hard = new NodeResultCache<List<Toleration>>(
                        handle.cluster(), (tolerations, node) -> untolerated(tolerations, node, false))
                .byPod(PodSpec::tolerations);
        soft = new NodeResultCache<List<Toleration>>(
                        handle.cluster(), (tolerations, node) -> untolerated(tolerations, node, true))
                .byPod(PodSpec::tolerations);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        if (taintCounts.hardTaints == 0) {
            return Filtering.skip();
        }
        return hard.apply(pod).filtering(count -> TAINTED);
    }

    @Override
    public Scoring prepareScore(Pod pod, List<NodeInfo> feasible) {
        return taintCounts.softTaints == 0 ? ALL_CLEAN : soft.apply(pod).scoring(Scoring::lowerIsBetter);
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, (before, after) -> {
            if (after == null || (before != null && before.taints().equals(after.taints()))) {
                return Hints.NONE;
            }
            return pod -> pod.spec().toleratesHardTaintsOf(after)
                    && (before == null || !pod.spec().toleratesHardTaintsOf(before));
        });
        hints.onOwnChange((before, after) ->
                !before.spec().tolerations().equals(after.spec().tolerations()));
    }

    private static int untolerated(List<Toleration> tolerations, Node node, boolean preferences) {
        int count = 0;
        for (Taint taint : node.taints()) {
            if ((taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE) == preferences
                    && !taint.isToleratedBy(tolerations)) {
                count++;
            }
        }
        return count;
    }
}
