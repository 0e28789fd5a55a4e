package io.towtank.core.scheduler;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Registers a plugin's queueing hints: the changes that may help the pods that it rejected. Until one occurs, those
 * pods stay in the unschedulable pool at no cost.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface Hints {
    /** The change helps no pod, so no unschedulable pod is examined. */
    Predicate<Pod> NONE = pod -> false;

    /** The change may help every pod. */
    Predicate<Pod> ALL = pod -> true;

    /** Judges one change: {@code before} is {@code null} for a new object, and {@code after} for one that is gone. */
    @FunctionalInterface
    interface Hint<T> {
        /** The pods that it may help. One pod is asked for all that differ from it only in name and status. */
        Predicate<Pod> helps(@Nullable T before, @Nullable T after);
    }

    /** Hears of the changes to one kind. A pod that finishes, or gives up room that it was promised, counts as gone. */
    <T extends ApiObject> void on(Kind<T> kind, Hint<T> hint);

    /** Hears of the changes to a refused pod itself, and says whether it is worth another attempt. */
    void onOwnChange(BiPredicate<Pod, Pod> helps);

    /**
     * Says from what time a refused pod is worth another attempt though nothing has changed, or {@code Times.NEVER}.
     * The queue asks such hints every 30 s, so the attempt may come that much later.
     */
    void onTime(ToLongFunction<Pod> from);

    /** Whether a pod came to a node, left one, or had its labels changed there. */
    static boolean changesBoundPods(@Nullable Pod before, @Nullable Pod after) {
        if (before == null || !before.isBound()) {
            return after != null && after.isBound();
        }
        return after == null || !before.labels().equals(after.labels());
    }

    /** Whether an object is new, or had its labels changed. */
    static boolean bringsNewLabels(@Nullable ApiObject before, @Nullable ApiObject after) {
        return after != null && (before == null || !before.labels().equals(after.labels()));
    }

    /** Whether a pod left a node. */
    static boolean freesRoom(@Nullable Pod before, @Nullable Pod after) {
        return after == null && before != null && before.isBound();
    }
}
