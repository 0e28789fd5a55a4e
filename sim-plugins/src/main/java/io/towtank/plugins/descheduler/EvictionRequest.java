package io.towtank.plugins.descheduler;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Node;
import java.util.function.Predicate;

/** An eviction that a strategy has just asked for. */
public sealed interface EvictionRequest permits Request {
    /** Runs the action if the pod is evicted, before the next step or request. */
    EvictionRequest onEvicted(Runnable action);

    /** Names the object whose last change the journal gives as the cause. By default it is the pod. */
    EvictionRequest causedBy(ApiObject object);

    /**
     * Says where the replacement should go; by default, to any node that the workload is not being evicted from.
     * Replacements that go elsewhere pass after pass make an {@link EvictionLoop}.
     */
    EvictionRequest towards(Predicate<Node> nodes);

    /** Says that the aim is a new pod, wherever it runs, so that doing this again and again is no loop. */
    EvictionRequest toRenew();
}
