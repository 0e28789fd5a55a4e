package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conditions of a status, at most one of each type. */
public record Conditions(List<Condition> all) {
    public static final Conditions NONE = new Conditions(List.of());

    public Conditions {
        all = List.copyOf(all);
    }

    public static Conditions of(Fields status) {
        return status.has("conditions")
                ? status.decoded(
                        Conditions.class, fields -> new Conditions(fields.objects("conditions", Condition::of)))
                : NONE;
    }

    public @Nullable Condition get(String type) {
        int index = indexOf(type);
        return index < 0 ? null : all.get(index);
    }

    public boolean isTrue(String type) {
        Condition condition = get(type);
        return condition != null && condition.isTrue();
    }

    /** A copy with that condition. One that keeps its status keeps its time of transition too. */
    @SuppressWarnings("ReferenceEquality") // Condition.after returns the earlier one if nothing changes.
    public Conditions with(Condition condition) {
        int index = indexOf(condition.type());
        Condition next = index < 0 ? condition : condition.after(all.get(index));
        if (index >= 0 && next == all.get(index)) {
            return this;
        }
        Condition[] changed = all.toArray(new Condition[index < 0 ? all.size() + 1 : all.size()]);
        changed[index < 0 ? all.size() : index] = next;
        return new Conditions(List.of(changed));
    }

    public Conditions without(String type) {
        return indexOf(type) < 0
                ? this
                : new Conditions(
                        all.stream().filter(each -> !each.type().equals(type)).toList());
    }

    /** A copy of a {@code status} object that has these conditions. */
    public Fields into(Fields status) {
        List<Fields> written = new ArrayList<>(all.size());
        all.forEach(condition -> written.add(condition.toFields()));
        return status.withUnlessZero("conditions", written);
    }

    /**
     * As {@link #into(Fields)}, for a controller that reads its own status again: conditions that the earlier status has
     * are not written anew, and the result is not parsed.
     */
    public Fields into(Fields status, Fields earlier) {
        Fields whole = equals(of(earlier)) ? status.with("conditions", earlier.get("conditions")) : into(status);
        whole.decoded(Conditions.class, same -> this);
        return whole;
    }

    private int indexOf(String type) {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).type().equals(type)) {
                return i;
            }
        }
        return -1;
    }

    /** Written out, because linking a record's own slows every start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Conditions that && all.equals(that.all);
    }

    @Override
    public int hashCode() {
        return all.hashCode();
    }
}
