package io.towtank.plugins.descheduler;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Node;
import java.util.function.Predicate;

/** An eviction that a strategy has just asked for. */
public sealed interface EvictionRequest permits PendingEviction {
    /** Runs the action if the pod is evicted, before the next step or request. */
    EvictionRequest onEvicted(Runnable action);

    /** Names the object whose last change the journal gives as the cause. By default it is the pod. */
    EvictionRequest causedBy(ApiObject object);

    /**
     * Names the nodes on which the replacement pod should land. The default is any node that the workload is not being
     * evicted from. Replacements that land elsewhere pass after pass are reported as an {@link EvictionLoop}.
     */
    EvictionRequest towards(Predicate<Node> nodes);

    /** Marks the eviction as meant to recreate the pod on any node, so that repeating it is not an eviction loop. */
    EvictionRequest toRenew();
}
