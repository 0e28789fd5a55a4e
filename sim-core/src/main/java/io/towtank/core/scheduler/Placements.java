package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/**
 * A service that explains where some pods are put, for a listener that learns during the run which pods matter. The
 * attempts for all other pods stay as fast as they are without a listener.
 */
public final class Placements {
    private record Subscription(Predicate<Pod> wanted, DecisionListener listener) {}

    /** No gate guards a service that is a class, so a test may listen while a server's thread schedules. */
    private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();

    Placements() {}

    /** From now on, the listener hears of each attempt that finds a node for a wanted pod. */
    public void listen(Predicate<Pod> wanted, DecisionListener listener) {
        subscriptions.add(new Subscription(wanted, listener));
    }

    /** Returns the listeners for every attempt, and those that want this pod. */
    List<DecisionListener> listenersFor(Pod pod, List<DecisionListener> always) {
        List<DecisionListener> all = always;
        for (int i = 0; i < subscriptions.size(); i++) {
            if (subscriptions.get(i).wanted().test(pod)) {
                all = new ArrayList<>(all);
                all.add(subscriptions.get(i).listener());
            }
        }
        return all;
    }
}
