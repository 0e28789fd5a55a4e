package io.towtank.core.scheduler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One scheduling attempt, as a {@link DecisionListener} hears of it. Its maps have the same order in every run.
 *
 * @param time in nanoseconds since the epoch
 * @param node the chosen node; {@code null} when the attempt failed, even if it then preempted
 * @param message the message of the {@code PodScheduled} condition; {@code null} unless the attempt failed
 * @param rejected each node that a filter refused, by name
 * @param scores by node and then by plugin, normalized and weighted; empty when fewer than two nodes passed the
 *     filters
 * @param nominated the node on which the attempt preempted, if it did
 * @param victims the pods that it preempted
 */
public record Decision(
        long time,
        Key<Pod> pod,
        @Nullable String node,
        @Nullable String message,
        Map<String, PluginRejection> rejected,
        Map<String, Map<String, Long>> scores,
        @Nullable String nominated,
        List<Key<Pod>> victims) {

    @Override
    public String toString() {
        return pod + (node != null ? " goes to " + node : " fits no node: " + message);
    }
}
