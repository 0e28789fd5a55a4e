package io.towtank.core.scheduler;

import io.towtank.core.model.PodSpec;
import java.util.LinkedHashMap;
import java.util.Map;

/** What is remembered for the pod specs that one profile has met lately. */
final class Memos {
    private static final int SPECS_KEPT = 64;

    private final Map<PodSpec, Memo> recent = new LinkedHashMap<>(16, 0.75f, true);

    Memo of(PodSpec spec) {
        Memo memo = recent.get(spec);
        if (memo == null) {
            if (recent.size() == SPECS_KEPT) {
                recent.remove(recent.keySet().iterator().next());
            }
            memo = new Memo();
            recent.put(spec, memo);
        }
        memo.use();
        return memo;
    }
}
