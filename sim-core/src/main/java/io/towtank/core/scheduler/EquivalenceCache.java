package io.towtank.core.scheduler;

import io.towtank.core.model.PodSpec;
import java.util.LinkedHashMap;
import java.util.Map;

/** An LRU cache of filter and score results for the pod specs of one profile. */
final class EquivalenceCache {
    private static final int SPECS_KEPT = 64;

    private final Map<PodSpec, CachedResults> recent = new LinkedHashMap<>(16, 0.75f, true);

    CachedResults of(PodSpec spec) {
        CachedResults cached = recent.get(spec);
        if (cached == null) {
            if (recent.size() == SPECS_KEPT) {
                recent.remove(recent.keySet().iterator().next());
            }
            cached = new CachedResults();
            recent.put(spec, cached);
        }
        cached.use();
        return cached;
    }
}
