package io.towtank.plugins.controllers.workload;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.ObjectsByLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has owners adopt the orphans that their selectors match, and release the members that no longer match. */
final class ControllerRefManager<T extends ApiObject> {
    private final Kind<T> kind;
    private final Consumer<Key<Unstructured>> wake;
    private final ObjectsByLabel<Key<?>> orphans = new ObjectsByLabel<>();
    private final NamespacedIndex<Dependents<T>> selectors = new NamespacedIndex<>();

    ControllerRefManager(Kind<T> kind, Consumer<Key<Unstructured>> wake) {
        this.kind = kind;
        this.wake = wake;
    }

    void ownerCame(Unstructured owner, Dependents<T> dependents) {
        Selector selector = owner.selector();
        if (selector.isNothing()) {
            return;
        }
        selectors.put(owner.namespace(), selector, dependents);
        orphans.forEachMatching(owner.namespace(), selector, dependents.doubtful::add);
        dependents.members().forEach(member -> check(member, dependents));
    }

    void ownerWent(Unstructured owner, Dependents<T> dependents) {
        selectors.remove(owner.namespace(), dependents);
    }

    /** Takes note of an object that has come, gone, or changed its labels or its controller. */
    void moved(@Nullable T before, @Nullable T after, @Nullable Dependents<T> home) {
        if (before != null && before.meta().controller() == null) {
            orphans.remove(before);
        }
        if (after != null && home != null) {
            check(after, home);
        } else if (after != null && after.meta().controller() == null) {
            orphans.put(after, after.key());
            for (Dependents<T> candidate : selectors.matching(after)) {
                doubt(after, candidate);
            }
        }
    }

    private void check(T member, Dependents<T> home) {
        Selector selector = home.owner == null ? Selector.NOTHING : home.owner.selector();
        if (!selector.isNothing() && !selector.matches(member.labels())) {
            doubt(member, home);
        }
    }

    private void doubt(T object, Dependents<T> dependents) {
        Unstructured owner = dependents.owner;
        if (owner != null) {
            dependents.doubtful.add(object.key());
            wake.accept(owner.key());
        }
    }

    /** Sends the adoptions and releases that are due, and tells whether there were any. */
    boolean settle(Sync sync, Dependents<T> dependents, View<T> view) {
        if (dependents.doubtful.isEmpty()) {
            return false;
        }
        Unstructured owner = sync.owner();
        boolean sent = false;
        for (Key<?> key : dependents.doubtful) {
            T object = view.get(kind.key(key.namespace(), key.name()));
            if (object == null || owner.isTerminating() || !dependents.canClaim(owner, object)) {
                continue;
            }
            Owner controller = object.meta().controller();
            boolean matches = owner.selector().matches(object.labels());
            boolean adopts = controller == null && matches && !object.isTerminating();
            if (adopts || (controller != null && controller.uid().equals(owner.uid()) && !matches)) {
                dependents.hasAdopted |= adopts;
                sync.expect(sync.api().call(server -> claim(server, owner, object, adopts)));
                sent = true;
            }
        }
        dependents.doubtful.clear();
        return sent;
    }

    /** A terminating owner adopts nothing. The view may be stale, so the owner is read from the API server. */
    private T claim(ApiServer server, Unstructured owner, T object, boolean adopts) {
        Unstructured live = server.get(owner.key());
        if (live == null || !live.uid().equals(owner.uid()) || live.isTerminating()) {
            throw ApiException.notFound(owner.key());
        }
        return server.patch(object, current -> {
            if (adopts && current.meta().controller() != null) {
                return current;
            }
            List<Owner> owners = new ArrayList<>(current.meta().owners());
            owners.removeIf(each -> each.uid().equals(owner.uid()));
            if (adopts) {
                owners.add(Owner.controller(owner));
            }
            return kind.cast(current.withMeta(current.meta().withOwners(owners)));
        });
    }
}
