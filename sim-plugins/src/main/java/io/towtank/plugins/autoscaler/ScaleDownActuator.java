package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.autoscaler.ResourceLimiter.Capacity;
import io.towtank.plugins.autoscaler.ScaleDownPlanner.UnneededNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Soft-taints the unneeded nodes, and starts to delete those that have been unneeded long enough. */
final class ScaleDownActuator {
    private final AutoscalingContext context;
    private final Options.Delays delays;
    private final Options.DeletionOptions options;
    private final Map<String, NodeDeletion> deletions = new LinkedHashMap<>();
    private long cooldownEnd = Times.NEVER;

    ScaleDownActuator(AutoscalingContext context) {
        this.context = context;
        this.delays = context.options.delays;
        this.options = context.options.deletion;
    }

    /** Untaints the nodes whose deletion an earlier run of the autoscaler left unfinished. */
    void untaintLeftovers() {
        for (Node node : context.actor.view(Kind.NODE).list()) {
            if (context.snapshot.groupOf(node) != null && node.hasTaint(TaintConfig.TO_BE_DELETED)) {
                NodeDeletion.untaintAndUncordon(context, node);
            }
        }
    }

    Collection<String> nodesBeingDeleted() {
        return deletions.keySet();
    }

    /** The pods that have yet to be evicted from the nodes that are being drained. */
    List<Pod> drainingPods() {
        List<Pod> pods = new ArrayList<>();
        deletions.forEach((name, deletion) -> {
            NodeInfo info = context.snapshot.node(name);
            if (info != null && !deletion.candidate.empty()) {
                pods.addAll(context.drainRules.podsToMove(info));
            }
        });
        pods.removeIf(Pod::isTerminating);
        return pods;
    }

    void startCooldownAfterAdd() {
        context.hurry();
        startCooldown(delays.afterAdd());
    }

    private void startCooldown(long delay) {
        if (!delays.local()) {
            cooldownEnd = Math.max(cooldownEnd, context.now() + delay);
        }
    }

    /** Deletes empty nodes first and risky ones last, within the limits on parallelism and cluster size. */
    void startDeletions(Collection<UnneededNode> unneeded) {
        List<UnneededNode> due = new ArrayList<>();
        for (UnneededNode candidate : unneeded) {
            long wait = context.snapshot.notReady.containsKey(candidate.name()) ? delays.unready() : delays.unneeded();
            if (context.hasReached(Math.max(cooldownEnd, candidate.since() + Math.max(1, wait)))) {
                due.add(candidate);
            }
        }
        context.actor.random().shuffle(due);
        due.sort(Comparator.comparingInt(candidate -> candidate.empty() ? 0 : candidate.risky() ? 2 : 1));
        long draining = countDeletions(each -> !each.empty());
        for (UnneededNode candidate : due) {
            boolean withinParallelism = deletions.size() < options.parallelism()
                    && (candidate.empty() || draining < options.drainParallelism());
            if (withinParallelism && keepsMinimumSizes(candidate)) {
                draining += candidate.empty() ? 0 : 1;
                NodeDeletion deletion = new NodeDeletion(context, candidate, outcome -> finished(candidate, outcome));
                deletions.put(candidate.name(), deletion);
                deletion.start();
                startCooldown(delays.afterDelete());
                context.hurry();
                context.clusterChanged();
            }
        }
    }

    private long countDeletions(Predicate<UnneededNode> filter) {
        return deletions.values().stream()
                .filter(each -> filter.test(each.candidate))
                .count();
    }

    private boolean keepsMinimumSizes(UnneededNode candidate) {
        NodeGroupState group = candidate.group();
        if (group.totalSize() - countDeletions(each -> each.group().spec.equals(group.spec)) <= group.spec.minSize()) {
            return false;
        }
        ResourceLimiter limiter = context.options.resourceLimiter;
        boolean hasNoMinimum = limiter.meetsMinimum(Capacity.NONE);
        if (hasNoMinimum) {
            return true;
        }
        Capacity remaining = Capacity.NONE;
        for (Node node : context.actor.view(Kind.NODE).list()) {
            if (!deletions.containsKey(node.name()) && !node.name().equals(candidate.name())) {
                remaining = remaining.plus(Capacity.of(node), 1);
            }
        }
        return limiter.meetsMinimum(remaining);
    }

    private void finished(UnneededNode candidate, NodeDeletion.Outcome outcome) {
        deletions.remove(candidate.name());
        long delay = outcome == NodeDeletion.Outcome.DELETED ? delays.afterDelete() : delays.afterFailure();
        candidate.group().extendCooldown(context.now() + delay);
        // Only a failure to taint delays all scale-down upstream. A failed drain delays only its own group.
        if (outcome == NodeDeletion.Outcome.TAINT_FAILED) {
            startCooldown(delay);
        }
        context.clusterChanged();
    }

    /** Adds the soft taint to unneeded nodes and removes it from others, up to {@code max-bulk-soft-taint-count}. */
    void updateSoftTaints(Map<String, UnneededNode> unneeded) {
        int remaining = options.maxSoftTaints();
        for (Node node : context.snapshot.softTainted.values()) {
            if (remaining > 0 && !unneeded.containsKey(node.name()) && !isBeingDeleted(node)) {
                remaining--;
                context.actor.api().patch(node, current -> current.withoutTaint(TaintConfig.DELETION_CANDIDATE));
            }
        }
        for (UnneededNode candidate : unneeded.values()) {
            if (remaining > 0
                    && !context.snapshot.softTainted.containsKey(candidate.name())
                    && !isBeingDeleted(candidate.node())) {
                remaining--;
                Taint taint = TaintConfig.withTimestamp(TaintConfig.DELETION_CANDIDATE, context.now());
                context.actor.setCause(candidate.cause());
                context.actor.api().patch(candidate.node(), current -> current.withTaint(taint));
            }
        }
    }

    private boolean isBeingDeleted(Node node) {
        return deletions.containsKey(node.name()) || node.hasTaint(TaintConfig.TO_BE_DELETED);
    }
}
