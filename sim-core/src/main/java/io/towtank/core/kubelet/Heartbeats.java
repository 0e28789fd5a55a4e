package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import java.util.List;
import java.util.function.Consumer;

/**
 * A service that stands in for the nodes' leases. A live kubelet renews its lease every 10 s; the renewals are worked
 * out, never sent.
 *
 * <p>A node is silent when it has failed or hung, when it was given with {@code Ready: Unknown}, or when the kubelet
 * component ran and was stopped. Leaving that component out silences nobody. A node that was given with {@code Ready:
 * False} has a live kubelet, which goes on saying so.
 */
public interface Heartbeats {
    /** Whether its kubelet has stopped renewing its lease. False for a node that does not exist. */
    boolean isSilent(String node);

    List<String> silentNodes();

    /** In nanoseconds since the epoch. For a node that was silent from the start, it may be before time 0. */
    long lastRenewal(String node);

    /** Tells that actor, as a timer of its own, the name of each node that falls silent or returns from now on. */
    void onChange(ActorContext listener, Consumer<String> action);
}
