package io.towtank.plugins.devices;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** The pools that reach one node. It remembers which requests fit them, for as long as none of their devices changes hands. */
final class NodePools {
    final List<Pool> pools;

    private final List<Revision> revisions;
    private final Map<Object, Boolean> answers = new HashMap<>(2);
    private long answeredAt;

    /** Counts how often a device of one pool was taken or freed. */
    static final class Revision {
        long count;
    }

    NodePools(List<Pool> pools, Function<Pool, Revision> revisionOf) {
        this.pools = pools;
        revisions = pools.stream().map(revisionOf).toList();
    }

    boolean fits(Object requests, BooleanSupplier search) {
        long revision = 0;
        for (int i = 0; i < revisions.size(); i++) {
            revision += revisions.get(i).count;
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
