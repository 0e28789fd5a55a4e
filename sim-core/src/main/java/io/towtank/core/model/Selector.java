package io.towtank.core.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

public final class Selector {
    public static final Selector EVERYTHING = new Selector(List.of(), false);

    /** What a selector that is left out means. */
    public static final Selector NOTHING = new Selector(List.of(), true);

    private final List<Requirement> requirements;
    private final boolean nothing;
    private final int hash;

    private Selector(List<Requirement> requirements, boolean nothing) {
        this.requirements = requirements;
        this.nothing = nothing;
        int sum = nothing ? 1 : 0;
        for (Requirement each : requirements) {
            sum = (sum * 31 + each.key().hashCode()) * 31 + each.values().hashCode();
        }
        this.hash = sum;
    }

    public static Selector of(List<Requirement> requirements) {
        List<Requirement> sorted = new ArrayList<>(requirements);
        sorted.sort(Comparator.comparing(Requirement::key));
        return sorted.isEmpty() ? EVERYTHING : new Selector(List.copyOf(sorted), false);
    }

    /** Reads an object with {@code matchLabels} and {@code matchExpressions}. */
    public static Selector of(Fields selector) {
        return selector.decoded(
                Selector.class,
                fields -> matching(fields.object("matchLabels", Labels::of))
                        .and(of(fields.objects("matchExpressions", Requirement::of))));
    }

    /** Reads the selector under that key, which selects nothing when it is left out. */
    public static Selector at(Fields parent, String key) {
        return parent.has(key) ? parent.object(key, Selector::of) : NOTHING;
    }

    public static Selector matching(Labels labels) {
        List<Requirement> all = new ArrayList<>();
        labels.forEach((key, value) -> all.add(new Requirement(key, Requirement.Operator.IN, List.of(value))));
        return of(all);
    }

    /** Reads kubectl's notation: {@code app=web,tier in (a,b),!canary}. An empty text selects everything. */
    public static Selector parse(String text) {
        return of(SelectorSyntax.parse(text));
    }

    public boolean matches(Labels labels) {
        for (int i = 0; i < requirements.size(); i++) {
            if (!requirements.get(i).matches(labels)) {
                return false;
            }
        }
        return !nothing;
    }

    public Selector and(Selector other) {
        if (nothing || other.nothing) {
            return NOTHING;
        }
        List<Requirement> both = new ArrayList<>(requirements);
        both.addAll(other.requirements);
        return of(both);
    }

    /** Sorted by key. */
    public List<Requirement> requirements() {
        return requirements;
    }

    /** Whether it has no requirement, and so matches any labels. */
    public boolean isEverything() {
        return !nothing && requirements.isEmpty();
    }

    /** Whether it is {@link #NOTHING}. Requirements that contradict each other are not detected. */
    public boolean isNothing() {
        return nothing;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Selector that
                        && hash == that.hash
                        && nothing == that.nothing
                        && requirements.equals(that.requirements));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return nothing
                ? "<none>"
                : requirements.stream().map(Requirement::toString).collect(Collectors.joining(","));
    }
}
