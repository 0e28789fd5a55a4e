package io.towtank.core.scheduler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link PostFilterPlugin} did. Each message is added to that of the pod's condition, unless it is empty. */
public final class PostFilterResult {
    /** The pod's nomination from now on: empty for none, and {@code null} to leave it as it is. */
    final @Nullable String nomination;

    final List<Key<Pod>> victims;
    final String message;

    /** Whether no further plugin is asked, and the messages of the earlier ones are dropped. */
    final boolean isFinal;

    private PostFilterResult(@Nullable String nomination, List<Key<Pod>> victims, String message, boolean isFinal) {
        this.nomination = nomination;
        this.victims = victims;
        this.message = message;
        this.isFinal = isFinal;
    }

    /** The pod will fit that node once the victims, which the plugin removes, are gone. */
    public static PostFilterResult nominate(String node, List<Key<Pod>> victims) {
        return new PostFilterResult(node, List.copyOf(victims), "", true);
    }

    /** The plugin does not act for this pod, whose nomination stays. */
    public static PostFilterResult pass(String message) {
        return new PostFilterResult(null, List.of(), message, false);
    }

    /** The plugin found no node, and the pod loses any nomination. */
    public static PostFilterResult noNode(String message) {
        return new PostFilterResult("", List.of(), message, false);
    }

    /** The plugin failed: no further one is asked, and only this message is added. */
    public static PostFilterResult abort(String message) {
        return new PostFilterResult(null, List.of(), message, true);
    }
}
