package io.towtank.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a pod asks of a node's labels: its {@code nodeSelector}, and its required and preferred node affinity. */
public record NodeAffinity(
        Selector nodeSelector, @Nullable NodeSelector required, List<NodeSelector.Preference> preferred) {
    public static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    public static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

    private static final NodeAffinity NONE = new NodeAffinity(Selector.EVERYTHING, null, List.of());

    public static NodeAffinity of(Labels nodeSelector, Fields nodeAffinity) {
        return nodeSelector.isEmpty() && nodeAffinity.isEmpty()
                ? NONE
                : new NodeAffinity(
                        Selector.matching(nodeSelector),
                        nodeAffinity.has(REQUIRED) ? nodeAffinity.object(REQUIRED, NodeSelector::of) : null,
                        nodeAffinity.objects(PREFERRED, NodeSelector.Preference::of));
    }

    /** Whether the node meets both the node selector and the required affinity. */
    public boolean matches(Node node) {
        return nodeSelector.matches(node.labels()) && (required == null || required.matches(node));
    }

    /** Whether nothing is required, so that {@link #matches} need not be asked. */
    public boolean matchesEveryNode() {
        return required == null && nodeSelector.isEverything();
    }

    /** The sum of the weights of the preferred terms that the node meets. */
    public int preferenceFor(Node node) {
        int sum = 0;
        for (int i = 0; i < preferred.size(); i++) {
            if (preferred.get(i).term().matches(node)) {
                sum += preferred.get(i).weight();
            }
        }
        return sum;
    }
}
