package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import io.towtank.core.model.Fields;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A container's probes, and when it stops answering them. A time that nobody gave is {@code null}.
 *
 * @param readinessOnly whether it answers its startup and liveness probes all along
 */
record Probes(
        List<Probe> all,
        @Nullable Range unhealthyAfter,
        @Nullable Range unhealthyFor,
        boolean readinessOnly) {
    static List<Probe> of(Fields container) {
        return Arrays.stream(Probe.Type.values())
                .map(type -> Probe.of(container, type))
                .filter(Objects::nonNull)
                .toList();
    }

    boolean has(Probe.Type type) {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).type() == type) {
                return true;
            }
        }
        return false;
    }
}
