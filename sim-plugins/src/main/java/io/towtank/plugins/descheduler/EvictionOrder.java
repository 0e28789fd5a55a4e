package io.towtank.plugins.descheduler;

import io.towtank.core.model.Pod;
import java.util.Comparator;

/**
 * The extension points {@code sort} and {@code presort}, which the real descheduler declares but does not call. Under
 * {@code sort} an order comes before a strategy's own; under {@code presort} it breaks the ties that are left.
 */
public interface EvictionOrder<A extends Record> extends DeschedulerPlugin<A> {
    /** Pods that sort first are evicted first. */
    Comparator<Pod> order(A args, Pass pass);
}
