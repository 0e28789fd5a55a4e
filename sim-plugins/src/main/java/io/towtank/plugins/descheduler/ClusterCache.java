package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Container;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The descheduler's view of the cluster. It runs {@code onChange} for each change of a kind that was read. */
final class ClusterCache {
    private final ActorContext context;
    private final Runnable onChange;
    private final Set<Kind<?>> watched = new HashSet<>();
    private final Map<String, NodePods> byNode = new HashMap<>();
    private final List<Pod> dryRunEvicted = new ArrayList<>();
    private View.@Nullable Index<String, Pod> byOwner;
    private Consumer<Pod> onBound = pod -> {};
    private @Nullable Metrics metrics;
    private long revision;
    private long earliestRecheck = Long.MAX_VALUE;

    /** Whether the current pass has read the clock, so that the next one cannot be skipped. */
    boolean clockWasRead;

    private static final class NodePods {
        final Map<Key<Pod>, Pod> pods = new LinkedHashMap<>();

        // These are computed on demand and cached until the node's pods change.
        @Nullable
        List<Pod> unfinished;

        @Nullable
        Resources requested;

        void invalidate() {
            unfinished = null;
            requested = null;
        }
    }

    /** The cache entry for {@link #requests}. */
    private record PodRequests(Resources requests) {}

    ClusterCache(ActorContext context, Runnable onChange) {
        this.context = context;
        this.onChange = onChange;
        context.view(Kind.POD).onChange((before, after) -> {
            if (before != null && after == null) {
                remove(before);
            } else if (after != null && after.isBound()) {
                put(after);
                if (before == null || !before.isBound()) {
                    onBound.accept(after);
                }
            }
        });
        watch(Kind.POD);
        watch(Kind.NODE);
    }

    private void put(Pod pod) {
        NodePods nodePods = byNode.computeIfAbsent(pod.nodeName(), name -> new NodePods());
        nodePods.pods.put(pod.key(), pod);
        nodePods.invalidate();
        revision++;
    }

    private void remove(Pod pod) {
        byNode.computeIfPresent(pod.nodeName(), (name, nodePods) -> {
            nodePods.pods.remove(pod.key());
            nodePods.invalidate();
            return nodePods.pods.isEmpty() ? null : nodePods;
        });
        revision++;
    }

    /** Reports later changes of the kind. The replay of existing objects is not reported. */
    <T extends ApiObject> View<T> watch(Kind<T> kind) {
        View<T> view = context.view(kind);
        if (!watched.contains(kind)) {
            view.onChange((before, after) -> {
                boolean replayIsOver = watched.contains(kind);
                if (replayIsOver) {
                    onChange.run();
                }
            });
            watched.add(kind);
        }
        return view;
    }

    /** Upstream takes a node without a Ready condition to be ready. */
    List<Node> readyNodes(Selector selector) {
        List<Node> nodes = watch(Kind.NODE).list();
        nodes.removeIf(node -> !selector.matches(node.labels())
                || (!node.isReady() && node.conditions().get(Condition.READY) != null));
        return nodes;
    }

    Collection<Pod> podsOn(Node node) {
        NodePods nodePods = byNode.get(node.name());
        return nodePods == null ? List.of() : nodePods.pods.values();
    }

    List<Pod> unfinishedOn(Node node) {
        NodePods nodePods = byNode.get(node.name());
        if (nodePods == null) {
            return List.of();
        }
        if (nodePods.unfinished == null) {
            nodePods.unfinished = nodePods.pods.values().stream()
                    .filter(pod -> !pod.isFinished())
                    .toList();
        }
        return nodePods.unfinished;
    }

    List<Pod> podsOf(Owner owner) {
        if (byOwner == null) {
            byOwner = context.view(Kind.POD).index(pod -> {
                Owner podOwner = ownerOf(pod);
                return podOwner == null ? null : podOwner.uid();
            });
        }
        return byOwner.get(owner.uid());
    }

    /** Returns the pod's controller, or else its first owner. */
    static @Nullable Owner ownerOf(Pod pod) {
        Owner controller = pod.meta().controller();
        return controller != null || pod.meta().owners().isEmpty()
                ? controller
                : pod.meta().owners().get(0);
    }

    /** Sets the one listener for pods that get bound to a node. */
    void onBound(Consumer<Pod> listener) {
        onBound = listener;
    }

    /** Grows whenever the pods of some node change. */
    long revision() {
        return revision;
    }

    Resources requested(Node node) {
        NodePods nodePods = byNode.get(node.name());
        if (nodePods == null) {
            return Resources.NONE;
        }
        if (nodePods.requested == null) {
            Resources sum = Resources.NONE;
            for (Pod pod : unfinishedOn(node)) {
                sum = sum.plus(requests(pod));
            }
            nodePods.requested = sum;
        }
        return nodePods.requested;
    }

    /** Sums a pod's requests like upstream, which knows neither sidecars nor pod-level resources. */
    static Resources requests(Pod pod) {
        PodSpec spec = pod.spec();
        if (spec.initContainers().isEmpty() && !spec.fields().has("resources")) {
            return spec.requests();
        }
        return spec.fields().decoded(PodRequests.class, fields -> sum(spec)).requests();
    }

    private static PodRequests sum(PodSpec spec) {
        Resources sum = Resources.NONE;
        for (Container container : spec.containers()) {
            sum = sum.plus(container.requests());
        }
        for (Container container : spec.initContainers()) {
            sum = sum.max(container.requests());
        }
        return new PodRequests(
                sum.plus(spec.fields().object("overhead", Resources::of)).with(Resources.PODS, 1));
    }

    /** Hides a pod until the pass ends, as upstream's dry run deletes it from its copy of the cluster. */
    void hide(Pod pod) {
        dryRunEvicted.add(pod);
        remove(pod);
    }

    boolean contains(Pod pod) {
        NodePods nodePods = byNode.get(pod.nodeName());
        return nodePods != null && nodePods.pods.containsKey(pod.key());
    }

    void beginPass() {
        earliestRecheck = Long.MAX_VALUE;
        clockWasRead = false;
    }

    void endPass() {
        dryRunEvicted.forEach(this::put);
        dryRunEvicted.clear();
    }

    Metrics metrics() {
        if (metrics == null) {
            metrics = context.service(Metrics.class);
            metrics.onChange(context, onChange);
        }
        return metrics;
    }

    /** Records that something which the pass has read changes at that time. */
    void recheckAt(long time) {
        earliestRecheck = Math.min(earliestRecheck, time);
    }

    /** The earliest time given to {@link #recheckAt} in this pass, or {@code Long.MAX_VALUE}. */
    long earliestRecheck() {
        return earliestRecheck;
    }
}
