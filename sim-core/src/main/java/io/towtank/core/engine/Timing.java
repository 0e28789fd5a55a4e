package io.towtank.core.engine;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * How long things take: a preset, and the latencies that are set over it. The stock ones are in {@code Latencies}.
 *
 * <pre>{@code Timing.realistic().with(Latencies.POD_STARTUP, Duration.ofSeconds(20))}</pre>
 */
public final class Timing {
    private final boolean instant;
    private final Map<String, Range> overrides;

    private Timing(boolean instant, Map<String, Range> overrides) {
        this.instant = instant;
        this.overrides = overrides;
    }

    public static Timing realistic() {
        return new Timing(false, new HashMap<>());
    }

    public static Timing instant() {
        return new Timing(true, new HashMap<>());
    }

    public Timing with(Latency latency, Range range) {
        Map<String, Range> changed = new HashMap<>(overrides);
        changed.put(latency.name(), range);
        return new Timing(instant, changed);
    }

    public Timing with(Latency latency, Duration exactly) {
        return with(latency, Range.of(exactly));
    }

    public Timing with(Latency latency, Duration min, Duration max) {
        return with(latency, Range.of(min, max));
    }

    public Range rangeOf(Latency latency) {
        return overrides.getOrDefault(latency.name(), instant ? Range.ZERO : latency.realistic());
    }

    /** Whether the preset is the instant one, whatever is set over it. */
    public boolean isInstant() {
        return instant;
    }
}
