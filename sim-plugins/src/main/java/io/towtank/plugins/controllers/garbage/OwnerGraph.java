package io.towtank.plugins.controllers.garbage;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Journal;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Who owns what, over every kind, and which objects the collector should look at. It is fed by the journal, so it needs
 * no discovery of kinds, and it outlasts a restart of the controllers, which could not otherwise tell an owner that was
 * deleted from one that was never in the file.
 */
final class OwnerGraph {
    /** A controller whose view is late may still create a dependent of one of the owners that went last. */
    private static final int DELETIONS_REMEMBERED = 10_000;

    private final ApiServer server;
    private final Map<String, Family> byOwner = new HashMap<>();
    /** The owners that wait for their dependents, by uid. One may gain its first dependent while it waits. */
    private final Map<String, Key<?>> inForeground = new HashMap<>();

    private final Set<String> deletedLately = new LinkedHashSet<>();
    private final Map<Key<?>, Long> suspects = new LinkedHashMap<>();
    private BiConsumer<Key<?>, Long> collector = (key, cause) -> {};
    /** Until some other object is deleted, only the pods that a pod owns are in the graph. */
    private boolean hasAllPods;

    private boolean podsOwn;

    /** The dependents of one owner. */
    private static final class Family {
        final Set<Key<?>> members = new LinkedHashSet<>(4);
        int blocking;
        boolean ownerDeleted;
    }

    OwnerGraph(ApiServer server, Journal journal) {
        this.server = server;
        List<ApiObject> held = new ArrayList<>();
        for (Kind<?> kind : server.kinds()) {
            for (ApiObject object : server.list(kind)) {
                link(object, object.meta().version());
                if (isHeld(object)) {
                    held.add(object);
                }
            }
        }
        held.forEach(object -> hold(object, object.meta().version()));
        journal.subscribe(entry -> {
            if (entry instanceof Change change) {
                changed(change);
            }
        });
    }

    /** Tells the collector of each object to look at, with the cause, beginning with those that an earlier one left. */
    void reportTo(BiConsumer<Key<?>, Long> listener) {
        collector = listener;
        suspects.forEach(listener);
    }

    void cleared(Key<?> suspect) {
        suspects.remove(suspect);
    }

    boolean wasDeleted(Owner owner) {
        Family family = byOwner.get(owner.uid());
        return (family != null && family.ownerDeleted) || deletedLately.contains(owner.uid());
    }

    boolean awaitsDependents(Owner owner) {
        return inForeground.containsKey(owner.uid());
    }

    List<Key<?>> dependentsOf(ApiObject owner) {
        Family family = byOwner.get(owner.uid());
        return family == null ? List.of() : List.copyOf(family.members);
    }

    boolean isBlocked(ApiObject owner) {
        Family family = byOwner.get(owner.uid());
        return family != null && family.blocking > 0;
    }

    static boolean isHeldBy(ApiObject object, String finalizer) {
        return object.isTerminating() && object.meta().finalizers().contains(finalizer);
    }

    private static boolean isHeld(ApiObject object) {
        return isHeldBy(object, Deletion.FOREGROUND_FINALIZER) || isHeldBy(object, Deletion.ORPHAN_FINALIZER);
    }

    private static boolean isNewlyHeldBy(Change change, String finalizer) {
        ApiObject before = change.before();
        return isHeldBy(change.object(), finalizer) && (before == null || !isHeldBy(before, finalizer));
    }

    private void changed(Change change) {
        ApiObject before = change.before();
        ApiObject object = change.object();
        if (before == null
                || change.removed()
                || !before.meta().owners().equals(object.meta().owners())) {
            if (before != null) {
                unlink(before, change.id());
            }
            if (!change.removed()) {
                link(object, change.id());
            }
        }
        if (before != null
                && isHeldBy(before, Deletion.FOREGROUND_FINALIZER)
                && (change.removed() || !isHeldBy(object, Deletion.FOREGROUND_FINALIZER))) {
            inForeground.remove(object.uid());
        }
        if (change.removed()) {
            removed(object, change.id());
        } else if (isNewlyHeldBy(change, Deletion.FOREGROUND_FINALIZER)
                || isNewlyHeldBy(change, Deletion.ORPHAN_FINALIZER)) {
            hold(object, change.id());
        }
    }

    private void hold(ApiObject owner, long cause) {
        includePodsOf(owner);
        if (isHeldBy(owner, Deletion.FOREGROUND_FINALIZER)) {
            inForeground.put(owner.uid(), owner.key());
            dependentsOf(owner).forEach(dependent -> suspect(dependent, cause));
        }
        suspect(owner.key(), cause);
    }

    private void removed(ApiObject owner, long cause) {
        if (owner instanceof Pod pod && !podsOwn && pod.spec().volumes().isEmpty()) {
            return;
        }
        includePodsOf(owner);
        deletedLately.add(owner.uid());
        if (deletedLately.size() > DELETIONS_REMEMBERED) {
            deletedLately.remove(deletedLately.iterator().next());
        }
        Family family = byOwner.get(owner.uid());
        if (family != null) {
            family.ownerDeleted = true;
            family.members.forEach(member -> suspect(member, cause));
        }
    }

    private void includePodsOf(ApiObject owner) {
        if (!hasAllPods && !(owner instanceof Pod)) {
            hasAllPods = true;
            server.list(Kind.POD).forEach(pod -> link(pod, pod.meta().version()));
        }
    }

    private void link(ApiObject object, long cause) {
        List<Owner> owners = object.meta().owners();
        for (int i = 0; i < owners.size(); i++) {
            Owner owner = owners.get(i);
            boolean isPod = owner.kind().equals("Pod");
            podsOwn |= isPod;
            if (hasAllPods || isPod || !(object instanceof Pod)) {
                Family family = byOwner.computeIfAbsent(owner.uid(), uid -> new Family());
                if (family.members.add(object.key()) && owner.blocksOwnerDeletion()) {
                    family.blocking++;
                }
                family.ownerDeleted |= deletedLately.contains(owner.uid());
                if (family.ownerDeleted || awaitsDependents(owner)) {
                    suspect(object.key(), cause);
                }
            }
        }
    }

    private void unlink(ApiObject object, long cause) {
        for (Owner owner : object.meta().owners()) {
            Family family = byOwner.get(owner.uid());
            if (family == null || !family.members.remove(object.key())) {
                continue;
            }
            Key<?> waiting = inForeground.get(owner.uid());
            if (owner.blocksOwnerDeletion() && --family.blocking == 0 && waiting != null) {
                suspect(waiting, cause);
            }
            if (family.members.isEmpty()) {
                byOwner.remove(owner.uid());
            }
        }
    }

    private void suspect(Key<?> key, long cause) {
        suspects.put(key, cause);
        collector.accept(key, cause);
    }
}
