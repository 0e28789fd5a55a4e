package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Acts on the unneeded nodes: marks them, and starts to remove those that have been unneeded long enough. */
final class ScaleDown {
    private final Parts parts;
    private final Picture picture;
    private final DrainRules rules;
    private final Options.Delays delays;
    private final Options.Draining options;
    private final Map<String, Removal> removals = new LinkedHashMap<>();
    private long calmFrom = Times.NEVER;

    ScaleDown(Parts parts, Picture picture, DrainRules rules) {
        this.parts = parts;
        this.picture = picture;
        this.rules = rules;
        this.delays = parts.options().delays;
        this.options = parts.options().draining;
    }

    /** Frees the nodes that an earlier autoscaler left half removed. */
    void releaseLeftovers() {
        for (Node node : parts.context().view(Kind.NODE).list()) {
            if (picture.groupOf(node) != null && node.hasTaint(NodeTaints.TO_BE_DELETED)) {
                Removal.release(parts, node);
            }
        }
    }

    /** The names of the nodes that are being removed. */
    Collection<String> leaving() {
        return removals.keySet();
    }

    /** The pods that are still to be evicted from them. */
    List<Pod> displaced() {
        List<Pod> pods = new ArrayList<>();
        removals.forEach((name, removal) -> {
            NodeInfo info = picture.node(name);
            if (info != null && !removal.plan().empty()) {
                pods.addAll(rules.toMove(info));
            }
        });
        pods.removeIf(Pod::isTerminating);
        return pods;
    }

    void scaledUp() {
        pauseFor(delays.afterAdd());
    }

    private void pauseFor(long delay) {
        if (!delays.local()) {
            calmFrom = Math.max(calmFrom, parts.now() + delay);
        }
    }

    /** Empty nodes go first and together, and then those with pods, as far as the limits allow. */
    void remove(Collection<Planner.Unneeded> unneeded) {
        List<Planner.Unneeded> due = new ArrayList<>();
        for (Planner.Unneeded plan : unneeded) {
            long wait = picture.notReady.containsKey(plan.node().name()) ? delays.unready() : delays.unneeded();
            if (parts.agenda().reached(Math.max(calmFrom, plan.since() + Math.max(1, wait)))) {
                due.add(plan);
            }
        }
        parts.context().random().shuffle(due);
        due.sort(Comparator.comparingInt(plan -> plan.empty() ? 0 : plan.risky() ? 2 : 1));
        for (Planner.Unneeded plan : due) {
            if (hasTurn(plan) && leavesEnough(plan)) {
                Removal removal = new Removal(parts, picture, rules, plan, outcome -> finished(plan, outcome));
                removals.put(plan.node().name(), removal);
                removal.start();
                pauseFor(delays.afterDelete());
                parts.agenda().changed();
            }
        }
    }

    private boolean hasTurn(Planner.Unneeded plan) {
        return removals.size() < options.parallelism()
                && (plan.empty()
                        || removals.values().stream()
                                        .filter(each -> !each.plan().empty())
                                        .count()
                                < options.drainParallelism());
    }

    private boolean leavesEnough(Planner.Unneeded plan) {
        Group group = plan.group();
        long going = removals.values().stream()
                .filter(each -> each.plan().group().equals(group))
                .count();
        if (group.target() - going <= group.spec.minSize()) {
            return false;
        }
        Totals totals = parts.options().totals;
        if (totals.isEnough(Totals.Size.NONE)) {
            return true;
        }
        Totals.Size left = Totals.Size.NONE;
        for (Node node : parts.context().view(Kind.NODE).list()) {
            if (!removals.containsKey(node.name())
                    && !node.name().equals(plan.node().name())) {
                left = left.plus(Totals.Size.of(node), 1);
            }
        }
        return totals.isEnough(left);
    }

    private void finished(Planner.Unneeded plan, Removal.Outcome outcome) {
        removals.remove(plan.node().name());
        long delay = outcome == Removal.Outcome.REMOVED ? delays.afterDelete() : delays.afterFailure();
        plan.group().calmFrom = Math.max(plan.group().calmFrom, parts.now() + delay);
        // Upstream's loop hears only of a failure to taint; a drain fails later, and holds up only its own group.
        if (outcome == Removal.Outcome.NOT_STARTED) {
            pauseFor(delay);
        }
        parts.agenda().changed();
    }

    /** Puts the soft taint on unneeded nodes and takes it off the others, a few in each pass. */
    void mark(Map<String, Planner.Unneeded> unneeded) {
        int left = options.softTaints();
        for (Node node : picture.softTainted.values()) {
            if (left > 0 && !unneeded.containsKey(node.name()) && !isLeaving(node)) {
                left--;
                parts.context().api().patch(node, current -> current.withoutTaint(NodeTaints.CANDIDATE));
            }
        }
        for (Planner.Unneeded plan : unneeded.values()) {
            if (left > 0 && !picture.softTainted.containsKey(plan.node().name()) && !isLeaving(plan.node())) {
                left--;
                Taint taint = NodeTaints.stamped(NodeTaints.CANDIDATE, parts.now());
                parts.context().setCause(plan.cause());
                parts.context().api().patch(plan.node(), current -> current.withTaint(taint));
            }
        }
    }

    private boolean isLeaving(Node node) {
        return removals.containsKey(node.name()) || node.hasTaint(NodeTaints.TO_BE_DELETED);
    }
}
