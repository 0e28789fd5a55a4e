package io.towtank.plugins.descheduler;

import io.towtank.core.model.Pod;
import java.util.function.Predicate;

/** The extension point {@code filter}: protects pods. A strategy that counts pods may leave the protected ones out. */
public interface EvictionFilter<A extends Record> extends DeschedulerPlugin<A> {
    /** Accepts the pods that may be evicted in this pass. */
    Predicate<Pod> filter(A args, Pass pass);
}
