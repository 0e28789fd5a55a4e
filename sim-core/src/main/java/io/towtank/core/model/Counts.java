package io.towtank.core.model;

import java.util.Map;

/** Keeps counts in a map that has no entry for a count of zero. */
public final class Counts {
    private Counts() {}

    /** Returns whether the count has dropped to zero. */
    public static <K> boolean add(Map<K, Integer> counts, K key, int change) {
        return counts.merge(key, change, (old, more) -> old + more == 0 ? null : old + more) == null;
    }
}
