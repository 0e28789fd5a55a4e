package io.towtank.core.scheduler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One scheduling attempt, as a {@link DecisionListener} hears of it. Its maps have the same order in every run. */
public final class Decision {
    private final long time;
    private final Key<Pod> pod;
    private final @Nullable String node;
    private final @Nullable String message;
    private final Map<String, PluginRejection> rejected;
    private final Map<String, Map<String, Long>> scores;
    private final @Nullable String nominated;
    private final List<Key<Pod>> victims;

    Decision(
            long time,
            Key<Pod> pod,
            @Nullable String node,
            @Nullable String message,
            Map<String, PluginRejection> rejected,
            Map<String, Map<String, Long>> scores,
            @Nullable String nominated,
            List<Key<Pod>> victims) {
        this.time = time;
        this.pod = pod;
        this.node = node;
        this.message = message;
        this.rejected = rejected;
        this.scores = scores;
        this.nominated = nominated;
        this.victims = victims;
    }

    /** In nanoseconds since the epoch. */
    public long time() {
        return time;
    }

    public Key<Pod> pod() {
        return pod;
    }

    /** The chosen node; {@code null} when the attempt failed, even if it then preempted. */
    public @Nullable String node() {
        return node;
    }

    /** The message of the {@code PodScheduled} condition; {@code null} unless the attempt failed. */
    public @Nullable String message() {
        return message;
    }

    /** Each node that a filter refused, by name. */
    public Map<String, PluginRejection> rejected() {
        return rejected;
    }

    /** By node and then by plugin, normalized and weighted; empty when fewer than two nodes passed the filters. */
    public Map<String, Map<String, Long>> scores() {
        return scores;
    }

    /** The node on which the attempt preempted, if it did. */
    public @Nullable String nominated() {
        return nominated;
    }

    /** The pods that it preempted. */
    public List<Key<Pod>> victims() {
        return victims;
    }

    @Override
    public String toString() {
        return pod + (node != null ? " goes to " + node : " fits no node: " + message);
    }
}
