package io.towtank.plugins.controllers.workload;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The loop that workload controllers share. It groups dependents by owner, adopts and releases them, and syncs an owner
 * when it or a dependent changes. As with upstream's expectations, a sync waits until the views show the last sync's
 * writes. Dependents are not watched until there is an owner.
 */
public final class ControlLoop<T extends ApiObject, D extends Dependents<T>> {
    private static final Gap UNREADABLE = new Gap(
            "unreadable-workload", "A controller cannot read a field of its workload that the API server accepted.");

    /** The logic of one kind of workload. */
    public interface Controller<T extends ApiObject, D extends Dependents<T>> {
        D newDependents();

        void sync(Sync sync, D dependents);

        /** Called once, when the dependents are first watched. */
        default void watching(View<T> view) {}

        /** How long changes are batched before a sync. A change of the owner's spec is not batched. */
        default long batchPeriod() {
            return 0;
        }

        /** How long an owner waits after a failed sync. */
        default Backoff retries() {
            return WorkQueue.RETRIES;
        }
    }

    private record Held(long version, Key<Unstructured> key, long cause) {}

    private final ActorContext context;
    private final Kind<Unstructured> ownerKind;
    private final Kind<T> kind;
    private final Controller<T, D> controller;
    private final WorkQueue<Key<Unstructured>> queue;
    private final EventRecorder events;
    private final View<Unstructured> owners;
    private final ControllerRefManager<T> adoptions;
    private final Map<String, D> byUid = new HashMap<>();
    private final Map<Key<Unstructured>, D> byKey = new HashMap<>();
    private final PriorityQueue<Held> heldForOwner = new PriorityQueue<>(Comparator.comparingLong(Held::version));
    private final PriorityQueue<Held> heldForMember = new PriorityQueue<>(Comparator.comparingLong(Held::version));
    private final ApiClient client;
    private @Nullable View<T> view;

    public ControlLoop(
            ActorContext context,
            SyncOptions options,
            Kind<Unstructured> ownerKind,
            Kind<T> kind,
            Controller<T, D> controller) {
        this.context = context;
        this.ownerKind = ownerKind;
        this.kind = kind;
        this.controller = controller;
        this.events = context.events(context.name());
        this.owners = context.view(ownerKind);
        this.client = options.limit().connect(context);
        this.queue = new WorkQueue<>(context, client, options.workers(), controller.retries(), this::sync);
        this.adoptions = new ControllerRefManager<>(kind, this::wakeSoon);
    }

    public void start() {
        owners.onChange(this::ownerChanged);
    }

    public ApiClient client() {
        return client;
    }

    /** Syncs an owner for the sake of something that the loop does not watch. */
    public void wake(Key<Unstructured> key) {
        queue.add(key);
    }

    /** As {@link #wake}, and records the change as the cause that {@link Sync#attributeToLastTrigger} uses. */
    public void trigger(Unstructured owner) {
        dependentsOf(owner).lastTrigger = context.cause();
        queue.add(owner.key());
    }

    /** Syncs the controller of that object, if it is of this loop's kind. */
    public void wakeControllerOf(ApiObject object) {
        Owner owner = object.meta().controller();
        if (owner != null && owner.is(ownerKind)) {
            queue.add(ownerKind.key(object.namespace(), owner.name()));
        }
    }

    public D dependentsOf(Unstructured owner) {
        return dependentsOf(owner.uid());
    }

    /** The view of the dependents, whose watch starts with the first call. */
    public View<T> watch() {
        if (view == null) {
            View<T> started = context.view(kind);
            view = started;
            started.onChange(this::memberChanged);
            controller.watching(started);
        }
        return view;
    }

    private D dependentsOf(String uid) {
        D dependents = byUid.get(uid);
        if (dependents == null) {
            dependents = controller.newDependents();
            byUid.put(uid, dependents);
        }
        return dependents;
    }

    private void ownerChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        release(heldForOwner, owners);
        if (after != null) {
            watch();
            D dependents = dependentsOf(after);
            dependents.owner = after;
            if (before == null) {
                dependents.first = after;
                byKey.put(after.key(), dependents);
                adoptions.ownerCame(after, dependents);
            }
            if (before == null || before.meta().generation() != after.meta().generation()) {
                trigger(after);
            } else {
                wakeSoon(after.key());
            }
        } else if (before != null) {
            D dependents = dependentsOf(before);
            dependents.owner = null;
            byKey.remove(before.key());
            adoptions.ownerWent(before, dependents);
            forgetIfUnused(before.uid(), dependents);
            // The sync of a missing owner clears its back-off.
            queue.add(before.key());
        }
    }

    private void memberChanged(@Nullable T before, @Nullable T after) {
        release(heldForMember, watch());
        Owner from = before == null ? null : before.meta().controller();
        Owner to = after == null ? null : after.meta().controller();
        boolean stays = before != null && after != null && Objects.equals(from, to);
        D home = homeOf(to);
        D former = stays ? home : homeOf(from);
        if (former != null && before instanceof Pod was && was.isActive()) {
            if (!stays || !(after instanceof Pod pod && pod.isActive())) {
                former.lastTrigger = context.cause();
            }
        }
        if (!stays && former != null && from != null) {
            update(former, before, null);
            forgetIfUnused(from.uid(), former);
            home = homeOf(to);
        }
        if (home != null) {
            update(home, stays ? before : null, after);
        }
        if (before == null || after == null || !stays || !before.labels().equals(after.labels())) {
            adoptions.moved(before, after, home);
        }
    }

    private @Nullable D homeOf(@Nullable Owner reference) {
        return reference != null && reference.kind().equals(ownerKind.name()) ? dependentsOf(reference.uid()) : null;
    }

    private void update(D dependents, @Nullable T before, @Nullable T after) {
        dependents.replace(before, after);
        Unstructured owner = dependents.owner;
        if (owner != null && (before == null || after == null || dependents.matters(before, after))) {
            wakeSoon(owner.key());
        }
    }

    private void forgetIfUnused(String uid, D dependents) {
        if (dependents.owner == null && dependents.members().isEmpty()) {
            byUid.remove(uid);
        }
    }

    private void wakeSoon(Key<Unstructured> key) {
        if (controller.batchPeriod() == 0) {
            queue.add(key);
        } else {
            queue.addAt(key, context.now() + controller.batchPeriod());
        }
    }

    private void release(PriorityQueue<Held> held, View<?> awaited) {
        while (!held.isEmpty() && held.element().version() <= awaited.version()) {
            Held next = held.remove();
            context.because(next.cause(), () -> queue.add(next.key()));
        }
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        D dependents = byKey.get(key);
        Unstructured owner = dependents == null ? null : dependents.owner;
        if (dependents == null || owner == null) {
            queue.cancelLater(key);
            return;
        }
        if (dependents.memberWrite > watch().version()) {
            heldForMember.add(new Held(dependents.memberWrite, key, context.cause()));
            return;
        }
        if (dependents.ownerWrite > owners.version()) {
            // Upstream would sync from its late view, and a refused owner would go on doubling its wait.
            queue.postpone(key);
            heldForOwner.add(new Held(dependents.ownerWrite, key, context.cause()));
            return;
        }
        if (dependents.hasTimer) {
            dependents.hasTimer = false;
            queue.cancelLater(key);
        }
        Sync sync = new Sync(context, queue, events, api, owner, dependents);
        try {
            if (adoptions.settle(sync, dependents, watch())) {
                queue.add(key);
            } else {
                controller.sync(sync, dependents);
            }
        } catch (BadInputException problem) {
            context.report(
                    UNREADABLE.about(owner.key(), "it is left alone by its controller: " + problem.getMessage()));
        }
    }
}
