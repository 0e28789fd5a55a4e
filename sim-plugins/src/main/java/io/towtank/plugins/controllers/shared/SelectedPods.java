package io.towtank.plugins.controllers.shared;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells each of many selectors, such as budgets or Services, of the changes to its own pods. Pods are grouped by their
 * labels, so that a selector is tried once for all replicas. No pod is watched until there is a selector.
 */
public final class SelectedPods {
    private final ActorContext context;
    private final Map<Key<?>, Subscription> subscriptions = new HashMap<>();
    private final Map<String, Namespace> namespaces = new HashMap<>();
    private final BiConsumer<Pod, List<Key<?>>> afterChange;
    private boolean started;
    private boolean watching;

    private static final class Subscription {
        final Key<?> owner;
        final View.Handler<Pod> handler;
        final Set<Group> groups = new LinkedHashSet<>();

        Subscription(Key<?> owner, View.Handler<Pod> handler) {
            this.owner = owner;
            this.handler = handler;
        }
    }

    /** The pods of one namespace that have the same labels. */
    private static final class Group {
        final Set<Key<Pod>> pods = new LinkedHashSet<>(4);
        final List<Subscription> subscribers;

        @Nullable
        List<Key<?>> owners;

        Group(List<Subscription> subscribers) {
            this.subscribers = new ArrayList<>(subscribers);
            subscribers.forEach(subscriber -> subscriber.groups.add(this));
        }

        List<Key<?>> owners() {
            if (owners == null) {
                List<Key<?>> keys = new ArrayList<>(subscribers.size());
                subscribers.forEach(subscriber -> keys.add(subscriber.owner));
                owners = List.copyOf(keys);
            }
            return owners;
        }
    }

    private static final class Namespace {
        final SelectorIndex<Subscription> selectors = new SelectorIndex<>();
        final Map<Labels, Group> groups = new LinkedHashMap<>();
    }

    public SelectedPods(ActorContext context) {
        this(context, (pod, owners) -> {});
    }

    /** The listener hears of each change after the handlers: the pod's last version, and the objects that select it. */
    public SelectedPods(ActorContext context, BiConsumer<Pod, List<Key<?>>> afterChange) {
        this.afterChange = afterChange;
        this.context = context;
    }

    /** Call it once the selectors that are there at the start have been put: one sweep over the pods serves them all. */
    public void start() {
        started = true;
        if (!watching && !subscriptions.isEmpty()) {
            watching = true;

            context.view(Kind.POD).onChange(this::podChanged);
        }
    }

    /**
     * Gives that object's selector a handler, in place of any earlier one. The handler is shown the pods that match
     * now; a pod that stops matching is shown as gone.
     */
    public void put(Key<?> owner, Selector selector, View.Handler<Pod> handler) {
        remove(owner);
        Subscription subscription = new Subscription(owner, handler);
        subscriptions.put(owner, subscription);
        Namespace namespace = namespace(owner.namespace());
        namespace.selectors.put(subscription, selector);
        namespace.groups.forEach((labels, group) -> {
            if (selector.matches(labels)) {
                group.subscribers.add(subscription);
                group.owners = null;
                subscription.groups.add(group);
                group.pods.forEach(key -> handler.changed(null, pod(key)));
            }
        });
        if (started) {
            start();
        }
    }

    public void remove(Key<?> owner) {
        Subscription subscription = subscriptions.remove(owner);
        if (subscription != null) {
            Namespace namespace = namespace(owner.namespace());
            namespace.selectors.remove(subscription);
            subscription.groups.forEach(group -> {
                group.subscribers.remove(subscription);
                group.owners = null;
            });
            forgetIfEmpty(owner.namespace(), namespace);
        }
    }

    public List<Pod> of(Key<?> owner) {
        List<Pod> pods = new ArrayList<>();
        Subscription subscription = subscriptions.get(owner);
        if (subscription != null) {
            subscription.groups.forEach(group -> group.pods.forEach(key -> pods.add(pod(key))));
        }
        return pods;
    }

    /** The objects that select any of that object's pods, itself among them. */
    public Set<Key<?>> sharing(Key<?> owner) {
        Set<Key<?>> owners = new LinkedHashSet<>();
        Subscription subscription = subscriptions.get(owner);
        if (subscription != null) {
            subscription.groups.forEach(group -> owners.addAll(group.owners()));
        }
        return owners;
    }

    public List<Key<?>> selecting(Pod pod) {
        Namespace namespace = namespaces.get(pod.namespace());
        Group group = namespace == null ? null : namespace.groups.get(pod.labels());
        return group == null ? List.of() : group.owners();
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        boolean stays = before != null && after != null && before.labels().equals(after.labels());
        if (before != null && !stays) {
            Namespace namespace = namespace(before.namespace());
            Group group = groupOf(namespace, before);
            group.pods.remove(before.key());
            tell(group, before, null);
            if (after == null) {
                afterChange.accept(before, group.owners());
            }
            if (group.pods.isEmpty()) {
                namespace.groups.remove(before.labels());
                group.subscribers.forEach(subscriber -> subscriber.groups.remove(group));
                forgetIfEmpty(before.namespace(), namespace);
            }
        }
        if (after != null) {
            Group group = groupOf(namespace(after.namespace()), after);
            if (!stays) {
                group.pods.add(after.key());
            }
            tell(group, stays ? before : null, after);
            afterChange.accept(after, group.owners());
        }
    }

    private Pod pod(Key<Pod> key) {
        return Objects.requireNonNull(context.view(Kind.POD).get(key));
    }

    private static void tell(Group group, @Nullable Pod before, @Nullable Pod after) {
        for (int i = 0; i < group.subscribers.size(); i++) {
            group.subscribers.get(i).handler.changed(before, after);
        }
    }

    private static Group groupOf(Namespace namespace, Pod pod) {
        Group group = namespace.groups.get(pod.labels());
        if (group == null) {
            group = new Group(namespace.selectors.matching(pod.labels()));
            namespace.groups.put(pod.labels(), group);
        }
        return group;
    }

    private Namespace namespace(String name) {
        return namespaces.computeIfAbsent(name, unseen -> new Namespace());
    }

    private void forgetIfEmpty(String name, Namespace namespace) {
        if (namespace.groups.isEmpty() && namespace.selectors.isEmpty()) {
            namespaces.remove(name);
        }
    }
}
