package io.towtank.plugins.devices;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The pools that reach one node. It remembers which requests fit them, for as long as none of their devices changes hands. */
final class NodePools {
    final List<Pool> pools;

    private final Revision[] revisions;
    private final IdentityHashMap<Object, Boolean> answers = new IdentityHashMap<>(4);
    private long answeredAt;

    /** Counts how often a device of one pool was taken or freed. */
    static final class Revision {
        long count;
    }

    NodePools(List<Pool> pools, Function<Pool, Revision> revisionOf) {
        this.pools = pools;
        revisions = pools.stream().map(revisionOf).toArray(Revision[]::new);
    }

    boolean fits(Object requests, BooleanSupplier search) {
        long revision = 0;
        for (Revision each : revisions) {
            revision += each.count;
        }
        if (revision != answeredAt) {
            answers.clear();
            answeredAt = revision;
        }
        Boolean known = answers.get(requests);
        if (known == null) {
            known = search.getAsBoolean();
            answers.put(requests, known);
        }
        return known;
    }
}
