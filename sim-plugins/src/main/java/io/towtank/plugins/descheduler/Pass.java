package io.towtank.plugins.descheduler;

import io.towtank.core.engine.Rng;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One profile's share of one pass of the descheduler: the cluster as the descheduler has seen it so far, and the way to
 * evict. Read the world through this alone, because the descheduler sleeps until something that was read here changes.
 * Times are nanoseconds since the epoch.
 */
public sealed interface Pass permits ProfilePass {
    /** The Ready nodes that the policy selects, in an order that the seed decides. */
    List<Node> nodes();

    /** The Ready nodes that match a selector, whether or not the policy selects them. */
    List<Node> readyNodes(Selector selector);

    /** The wanted pods of a node that have not finished, terminating ones too, in a new list that is {@link #sort}ed. */
    List<Pod> podsOn(Node node, Predicate<Pod> wanted);

    /** As {@link #podsOn}, with the Succeeded and Failed pods. */
    List<Pod> allPodsOn(Node node, Predicate<Pod> wanted);

    /** All objects of any kind. */
    <T extends ApiObject> List<T> list(Kind<T> kind);

    /** Puts first the pods that should go first: by the profile's {@link EvictionOrder}s, that order, and the seed. */
    void sort(List<Pod> pods, Comparator<Pod> order);

    /** Whether that time has come. If not, there will be a pass when it has. */
    boolean hasCome(long time);

    /** The clock. Reading it keeps the descheduler from sleeping through any pass, so prefer {@link #hasCome}. */
    long now();

    /** What the node's containers really use, if the metrics server knows. */
    Optional<Usage> usage(Node node);

    /** What the pod's containers really use, if the metrics server knows. */
    Optional<Usage> usage(Pod pod);

    /** The descheduler's own stream of chance, which the seed decides. */
    Rng random();

    /** A pod's requests as the descheduler counts them: a sidecar is a plain init container. */
    Resources requests(Pod pod);

    /** The sum of the {@link #requests} of a node's pods that have not finished. */
    Resources requested(Node node);

    /** The descheduler's own test of fit, which is weaker than the scheduler's filters and reserves nothing. */
    boolean fits(Pod pod, Node node);

    /** Accepts a pod that {@link #fits} one of the wanted nodes other than its own. Ask one such test about many pods. */
    Predicate<Pod> fitsAnother(List<Node> nodes, Predicate<Node> wanted);

    /** Whether every {@link EvictionFilter} of the profile accepts the pod. */
    boolean passesFilters(Pod pod);

    /** Whether every {@link PreEvictionFilter} of the profile accepts the pod. */
    boolean passesPreEvictionFilters(Pod pod);

    /**
     * Asks for a pod's eviction, unless a filter of either kind refuses it. Requests go to the Eviction API one by one
     * after the calling code has returned, as far as the policy's limits allow.
     *
     * @param why for the journal and a dry run's list; it must capture only what cannot change
     */
    EvictionRequest evict(Pod pod, Supplier<String> why);

    /**
     * Runs the step for each item, after the calling code has returned. Each step waits until all evictions that were
     * asked for before it have been answered, so it can depend on how they fared.
     */
    <T> void inTurn(List<T> items, Consumer<T> step);

    /** Tells the user of something that is not modelled, or looks wrong. A repeated text is told once. */
    void warn(String text);
}
