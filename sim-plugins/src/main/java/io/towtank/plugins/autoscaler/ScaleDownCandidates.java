package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Node;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The underutilized nodes that are eligible for scale-down. A node is evaluated only when it has changed. */
final class ScaleDownCandidates {
    private static final String SCALE_DOWN_DISABLED = Pods.KEY_PREFIX + "scale-down-disabled";

    private final AutoscalingContext context;
    private final Options.Eligibility options;
    private final Map<String, Candidate> byName = new LinkedHashMap<>();

    record Candidate(String name, NodeGroupState group, boolean empty) {}

    ScaleDownCandidates(AutoscalingContext context) {
        this.context = context;
        this.options = context.options.eligibility;
    }

    /** Evaluates the nodes again, as they now are in the sandbox. */
    void update(Collection<String> names) {
        for (String name : names) {
            byName.compute(name, (unused, old) -> evaluate(context.snapshot.node(name)));
        }
    }

    private @Nullable Candidate evaluate(@Nullable NodeInfo info) {
        NodeGroupState group = info == null ? null : context.snapshot.groupOf(info.node());
        if (info == null || group == null || !Utilization.of(info, context).isLow(options)) {
            return null;
        }
        Node node = info.node();
        boolean eligible = !node.hasTaint(TaintConfig.TO_BE_DELETED)
                && !"true".equals(node.meta().annotations().get(SCALE_DOWN_DISABLED))
                && (options.unreadyEnabled() || !context.snapshot.notReady.containsKey(node.name()));
        return eligible
                ? new Candidate(
                        node.name(), group, context.drainRules.podsToMove(info).isEmpty())
                : null;
    }

    /**
     * Visits the candidates of groups that may shrink, until the visitor returns false. Empty nodes go first.
     * Among the empty and among the others, unneeded nodes go first, then the rest at random, except unremovable ones.
     */
    void visit(Set<String> unneeded, UnremovableNodes unremovable, Predicate<Candidate> visitor) {
        if (byName.isEmpty()) {
            return;
        }
        context.snapshot.groups().forEach(group -> group.mayShrink = mayShrink(group));
        for (boolean empty : List.of(true, false)) {
            for (String name : unneeded) {
                Candidate candidate = byName.get(name);
                if (candidate != null && matches(candidate, empty) && !visitor.test(candidate)) {
                    return;
                }
            }
            List<Candidate> rest = new ArrayList<>();
            for (Candidate candidate : byName.values()) {
                String name = candidate.name();
                if (matches(candidate, empty) && !unremovable.contains(name) && !unneeded.contains(name)) {
                    rest.add(candidate);
                }
            }
            for (int left = rest.size(); left > 0; left--) {
                Collections.swap(rest, context.actor.random().nextInt(left), left - 1);
                if (!visitor.test(rest.get(left - 1))) {
                    return;
                }
            }
        }
    }

    private static boolean matches(Candidate candidate, boolean empty) {
        return candidate.empty() == empty && candidate.group().mayShrink;
    }

    private boolean mayShrink(NodeGroupState group) {
        return group.totalSize() > group.spec.minSize()
                && (!context.options.delays.local() || context.hasReached(group.cooldownEnd));
    }
}
