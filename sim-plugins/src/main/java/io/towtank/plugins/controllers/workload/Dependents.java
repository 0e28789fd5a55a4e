package io.towtank.plugins.controllers.workload;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Unstructured;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one owner controls, as its controller has seen it. A subclass keeps up whatever counts it needs. */
public class Dependents<T extends ApiObject> {
    private final Map<Key<?>, T> members = new LinkedHashMap<>(4);

    /** The owner as it was first and last seen; {@code null} while it is not there. */
    @Nullable
    Unstructured first;

    @Nullable
    Unstructured owner;

    /** The objects that may have to be adopted or released. */
    final Set<Key<?>> doubtful = new LinkedHashSet<>(0);

    boolean hasAdopted;

    /** Whether the owner has a revision, so that no new one is matched with the pods of a dump. */
    boolean hasHistory;

    /** The versions of the last writes to a member and to the owner, which the views must reach before a sync. */
    long memberWrite;

    long ownerWrite;
    boolean hasTimer;

    /** The journal entry of the last change of the owner's spec, or of the last loss of an active pod. */
    long lastTrigger;

    public final Collection<T> members() {
        return members.values();
    }

    /** Adds a member to the counts with a sign of 1, or removes it with -1. */
    protected void count(T member, int sign) {}

    /** Counts a new version of a member instead of the old one. */
    protected void recount(T before, T after) {
        count(before, -1);
        count(after, 1);
    }

    /** Whether an update of a member needs a sync. */
    protected boolean matters(T before, T after) {
        return true;
    }

    /** Whether the owner takes, or lets go of, such an object when its labels say so. */
    protected boolean canClaim(Unstructured claimant, T object) {
        return true;
    }

    /** Adds, removes or updates a member. */
    public final void replace(@Nullable T before, @Nullable T after) {
        if (after != null) {
            members.put(after.key(), after);
            if (before == null) {
                count(after, 1);
            } else {
                recount(before, after);
            }
        } else if (before != null) {
            count(before, -1);
            members.remove(before.key());
        }
    }
}
