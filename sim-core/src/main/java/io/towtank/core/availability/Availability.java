package io.towtank.core.availability;

import io.towtank.core.journal.Entry;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What serves in a simulation, and what has been down. Reading it changes nothing in the run. */
public interface Availability {
    /** Whether the pod is now Ready, not terminating, and on a node that really lives, whatever the API shows. */
    boolean serves(Pod pod);

    /** The entry by which the pod's node died or left the cluster, if that now keeps the pod from serving. */
    @Nullable
    Entry nodeLossOf(Pod pod);

    /** The account of a workload, or of a Service with a selector; {@code null} when there is none. */
    @Nullable
    Account of(Key<?> subject);

    /** All accounts, oldest first. Bare pods and Jobs that are gone are left out, unless they were ever down. */
    List<Account> accounts();

    /** The present pods of a workload, or those that a Service selects, whether or not they serve. */
    List<Pod> podsOf(Key<?> subject);

    /** As {@link Account#unservedCpu()}, for all loads together; NaN if there is none. */
    double unservedCpu();

    /**
     * Shows the listener each account that is new, or whose wanted or serving pods have changed, as it happens, and before the journal's
     * subscribers hear of the change. The listener must not write to the API.
     */
    void subscribe(Consumer<Account> listener);
}
