package io.towtank.core.scheduler;

import io.towtank.core.model.PodSpec;
import java.util.LinkedHashMap;
import java.util.Map;

/** What is remembered for the pod specs that one profile has met lately. */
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
