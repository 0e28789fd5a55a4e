package io.towtank.plugins.descheduler;

import io.towtank.core.model.Pod;
import java.util.Comparator;

/**
 * The extension points {@code sort} and {@code presort}, which the real descheduler declares but does not call. An
 * order under {@code sort} overrides the strategy's order. One under {@code presort} only breaks the remaining ties.
 */
public interface EvictionOrder<A extends Record> extends DeschedulerPlugin<A> {
    /** Pods that sort first are evicted first. */
    Comparator<Pod> order(A args, Pass pass);
}
