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
 * Gives a profile's plugins the cluster and the Eviction API during one pass, or descheduling cycle. Read the cluster
 * only through this interface, because the descheduler skips passes until something that was read here changes. Times
 * are nanoseconds since the epoch.
 */
public sealed interface Pass permits ProfilePass {
    /** The Ready nodes that the policy selects, in an order that the seed decides. */
    List<Node> nodes();

    /** The Ready nodes that match a selector, whether or not the policy selects them. */
    List<Node> readyNodes(Selector selector);

    /** Returns a new, {@link #sort}ed list of the node's wanted pods that have not Succeeded or Failed. */
    List<Pod> podsOn(Node node, Predicate<Pod> wanted);

    /** Works like {@link #podsOn}, but includes Succeeded and Failed pods. */
    List<Pod> allPodsOn(Node node, Predicate<Pod> wanted);

    <T extends ApiObject> List<T> list(Kind<T> kind);

    /**
     * Sorts by the {@code sort} plugins, then {@code order}, then the {@code presort} plugins. Ties fall at random.
     */
    void sort(List<Pod> pods, Comparator<Pod> order);

    /** Whether the clock has reached the time. If not, a pass is scheduled for then. */
    boolean hasCome(long time);

    /** Reading the clock keeps the descheduler from skipping any pass, so prefer {@link #hasCome}. */
    long now();

    /** What the node's containers really use, if the metrics server knows. */
    Optional<Usage> usage(Node node);

    /** What the pod's containers really use, if the metrics server knows. */
    Optional<Usage> usage(Pod pod);

    /** The descheduler's seeded source of randomness. */
    Rng random();

    /** A pod's requests as the descheduler counts them: a sidecar is a plain init container. */
    Resources requests(Pod pod);

    /** The sum of the {@link #requests} of a node's pods that have not finished. */
    Resources requested(Node node);

    /** Applies the {@code nodeFit} rules, which are weaker than the scheduler's filters and reserve nothing. */
    boolean fits(Pod pod, Node node);

    /** Accepts a pod that {@link #fits} a wanted node other than its own. The predicate caches, so reuse it. */
    Predicate<Pod> fitsAnother(List<Node> nodes, Predicate<Node> wanted);

    boolean passesFilters(Pod pod);

    boolean passesPreEvictionFilters(Pod pod);

    /**
     * Asks for a pod's eviction, unless a filter of either kind refuses it. Requests go to the Eviction API one by one
     * after the calling code has returned, as far as the policy's limits allow.
     *
     * @param why for the journal and a dry run's list; it is called later, so it must capture only immutable values
     */
    EvictionRequest evict(Pod pod, Supplier<String> why);

    /**
     * Runs the step for each item, after the calling code has returned. Each step waits until all evictions that were
     * asked for before it have been answered, so it can depend on how they fared.
     */
    <T> void inTurn(List<T> items, Consumer<T> step);

    /** Warns the user. A repeated text is shown once. */
    void warn(String text);
}
