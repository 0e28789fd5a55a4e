package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.kubelet.Metrics;
import io.towtank.core.kubelet.Usage;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The cluster as the descheduler has seen it. It watches whatever is read, and tells when any of that changes. */
final class Sight {
    private final ActorContext context;
    private final Runnable changed;
    private final Set<Kind<?>> watched = new HashSet<>();
    private final Map<String, Residents> byNode = new HashMap<>();
    private final List<Pod> hidden = new ArrayList<>();
    private View.@Nullable Index<String, Pod> byOwner;
    private Consumer<Pod> onBound = pod -> {};
    private @Nullable Metrics metrics;
    private long revision;
    private long deadline = Long.MAX_VALUE;
    private boolean readTheClock;

    private static final class Residents {
        final Map<Key<Pod>, Pod> pods = new LinkedHashMap<>();

        // Worked out on first need, and good until the pods change: most nodes are as the last pass saw them.
        @Nullable
        List<Pod> unfinished;

        @Nullable
        Resources requested;

        void changed() {
            unfinished = null;
            requested = null;
        }
    }

    /** The requests of a spec that the descheduler adds up otherwise than the scheduler does. */
    private record OwnSum(Resources requests) {}

    Sight(ActorContext context, Runnable changed) {
        this.context = context;
        this.changed = changed;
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
        Residents residents = byNode.computeIfAbsent(pod.nodeName(), name -> new Residents());
        residents.pods.put(pod.key(), pod);
        residents.changed();
        revision++;
    }

    private void remove(Pod pod) {
        byNode.computeIfPresent(pod.nodeName(), (name, residents) -> {
            residents.pods.remove(pod.key());
            residents.changed();
            return residents.pods.isEmpty() ? null : residents;
        });
        revision++;
    }

    /** From now on a change of that kind counts. What is there already does not. */
    <T extends ApiObject> View<T> watch(Kind<T> kind) {
        View<T> view = context.view(kind);
        if (!watched.contains(kind)) {
            view.onChange((before, after) -> {
                if (watched.contains(kind)) {
                    changed.run();
                }
            });
            watched.add(kind);
        }
        return view;
    }

    <T extends ApiObject> List<T> list(Kind<T> kind) {
        return watch(kind).list();
    }

    /** Upstream takes a node without a Ready condition to be ready. */
    List<Node> readyNodes(Selector selector) {
        List<Node> nodes = list(Kind.NODE);
        nodes.removeIf(node -> !selector.matches(node.labels())
                || (!node.isReady() && node.conditions().get(Condition.READY) != null));
        return nodes;
    }

    Collection<Pod> podsOn(Node node) {
        Residents residents = byNode.get(node.name());
        return residents == null ? List.of() : residents.pods.values();
    }

    List<Pod> unfinishedOn(Node node) {
        Residents residents = byNode.get(node.name());
        if (residents == null) {
            return List.of();
        }
        if (residents.unfinished == null) {
            residents.unfinished = residents.pods.values().stream()
                    .filter(pod -> !pod.isFinished())
                    .toList();
        }
        return residents.unfinished;
    }

    /** The pods of that {@link #ownerOf owner}. */
    List<Pod> podsOf(Owner owner) {
        if (byOwner == null) {
            byOwner = context.view(Kind.POD).index(pod -> {
                Owner own = ownerOf(pod);
                return own == null ? null : own.uid();
            });
        }
        return byOwner.get(owner.uid());
    }

    /** Its controller, or else its first owner. */
    static @Nullable Owner ownerOf(Pod pod) {
        Owner controller = pod.meta().controller();
        return controller != null || pod.meta().owners().isEmpty()
                ? controller
                : pod.meta().owners().get(0);
    }

    /** Replaces what hears of each pod that comes to a node. */
    void onBound(Consumer<Pod> listener) {
        onBound = listener;
    }

    /** Grows whenever the pods of some node change. */
    long revision() {
        return revision;
    }

    Resources requested(Node node) {
        Residents residents = byNode.get(node.name());
        if (residents == null) {
            return Resources.NONE;
        }
        if (residents.requested == null) {
            Resources sum = Resources.NONE;
            for (Pod pod : unfinishedOn(node)) {
                sum = sum.plus(requests(pod));
            }
            residents.requested = sum;
        }
        return residents.requested;
    }

    /** Upstream knows neither sidecars nor pod-level resources. */
    static Resources requests(Pod pod) {
        PodSpec spec = pod.spec();
        if (spec.initContainers().isEmpty() && !spec.fields().has("resources")) {
            return spec.requests();
        }
        return spec.fields()
                .decoded(OwnSum.class, fields -> {
                    Resources sum = Resources.NONE;
                    for (Container container : spec.containers()) {
                        sum = sum.plus(container.requests());
                    }
                    for (Container container : spec.initContainers()) {
                        sum = sum.max(container.requests());
                    }
                    return new OwnSum(
                            sum.plus(fields.object("overhead", Resources::of)).with(Resources.PODS, 1));
                })
                .requests();
    }

    /** Takes a pod out of sight until the pass ends, as a dry run deletes it from its copy of the cluster. */
    void hide(Pod pod) {
        hidden.add(pod);
        remove(pod);
    }

    boolean holds(Pod pod) {
        Residents residents = byNode.get(pod.nodeName());
        return residents != null && residents.pods.containsKey(pod.key());
    }

    void beginPass() {
        deadline = Long.MAX_VALUE;
        readTheClock = false;
    }

    void endPass() {
        hidden.forEach(this::put);
        hidden.clear();
    }

    boolean hasCome(long time) {
        if (time > context.now()) {
            deadline = Math.min(deadline, time);
        }
        return time <= context.now();
    }

    long now() {
        readTheClock = true;
        return context.now();
    }

    Optional<Usage> usage(Node node) {
        deadline = Math.min(deadline, metrics().steadyUntil(node));
        return Optional.ofNullable(metrics().usageOf(node));
    }

    Optional<Usage> usage(Pod pod) {
        deadline = Math.min(deadline, metrics().steadyUntil(pod));
        return Optional.ofNullable(metrics().usageOf(pod));
    }

    private Metrics metrics() {
        if (metrics == null) {
            metrics = context.service(Metrics.class);
            metrics.onChange(context, changed);
        }
        return metrics;
    }

    /** When the passing of time alone could first change what the last pass read; {@code Long.MAX_VALUE} for never. */
    long deadline() {
        return deadline;
    }

    boolean readTheClock() {
        return readTheClock;
    }
}
