package io.towtank.plugins.descheduler;

import io.towtank.core.model.Pod;
import java.util.function.Predicate;

/** The extension point {@code preevictionfilter}: a final check on a pod that a strategy has picked. */
public interface PreEvictionFilter<A extends Record> extends DeschedulerPlugin<A> {
    /** Accepts the picked pods whose eviction may go ahead. */
    Predicate<Pod> preEvictionFilter(A args, Pass pass);
}
