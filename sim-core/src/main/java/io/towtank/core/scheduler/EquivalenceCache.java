package io.towtank.core.scheduler;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one profile remembers for equivalent pods: the results on each node, and the failures since the last change. */
final class EquivalenceCache {
    /** The least recently used results are dropped, so that about this many are kept over all nodes. */
    private static final int RESULTS_KEPT = 640_000;

    private static final int MOST_KEYS_KEPT = 512;

    private final Map<Object, CachedResults> recent = new LinkedHashMap<>(16, 0.75f, true);
    private Map<PodSignature, Failure> failures = new HashMap<>();
    private long failedAtVersion;

    /** A search that found nothing. Attempts that repeat it share this object. */
    record Failure(long fingerprint, Diagnosis diagnosis) {}

    /** Returns null while the key is too rare to cache. */
    @Nullable
    CachedResults results(Object key, Cluster cluster) {
        CachedResults cached = recent.computeIfAbsent(key, unseen -> new CachedResults());
        while (recent.size() > Math.max(2, Math.min(MOST_KEYS_KEPT, RESULTS_KEPT / cluster.indexLimit()))) {
            recent.remove(recent.keySet().iterator().next());
        }
        return cached.use(cluster.indexLimit()) ? cached : null;
    }

    /** Returns the failure of an equivalent pod, if nothing has changed since. */
    @Nullable
    Failure knownFailure(PendingPod pending, PreparedFilters filters, long version) {
        Failure failure =
                version == failedAtVersion && filters.isRepeatable() ? failures.get(pending.signature()) : null;
        return failure != null && failure.fingerprint() == filters.fingerprint() ? failure : null;
    }

    Failure failed(PendingPod pending, PreparedFilters filters, long version, Diagnosis diagnosis) {
        Failure failure = new Failure(filters.fingerprint(), diagnosis);
        if (filters.isRepeatable()) {
            if (version != failedAtVersion || failures.size() == MOST_KEYS_KEPT) {
                failedAtVersion = version;
                failures = new HashMap<>();
            }
            failures.put(pending.signature(), failure);
        }
        return failure;
    }
}
