package io.towtank.core.signal;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.kubelet.Loads;
import io.towtank.core.model.Key;
import io.towtank.core.model.Times;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A service that stands for the custom and external metrics APIs. It has the run's {@link Signal}s, and what metrics
 * adapters such as KEDA serve. A reader need not poll: see {@link Reading#steadyUntil}.
 */
public final class Signals {
    private final ActorContext world;
    private final Map<String, Series> given = new LinkedHashMap<>();
    private final Map<String, Optional<Series>> served = new LinkedHashMap<>();
    private final List<Alarm> listeners = new ArrayList<>(0);
    private long heldAt = Times.FOREVER;

    public Signals(ActorContext world, List<Signal> signals) {
        this.world = world;
        signals.forEach(signal -> given.put(signal.name(), signal.startingAt(world.startTime())));
    }

    /** The name of a metric for one reader alone: {@code NAMESPACE/NAME/METRIC}. */
    private static String qualified(Key<?> reader, String metric) {
        return reader.namespace() + "/" + reader.name() + "/" + metric;
    }

    /** The line of a Scenario's spec that would give a signal of that name, with that value. */
    public static String lineFor(String name, long millis) {
        return "signals: {\"" + name + "\": "
                + BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString() + "}";
    }

    /** The signal of that name for this reader alone, or else the one for all. */
    public Optional<Series> given(Key<?> reader, String name) {
        return Optional.ofNullable(given.getOrDefault(qualified(reader, name), given.get(name)));
    }

    /** What an adapter serves to that autoscaler, or else the signal of the metric's name. */
    public Optional<Series> find(Key<?> reader, String metric) {
        return served.getOrDefault(qualified(reader, metric), given(reader, metric));
    }

    /** Whether an adapter answers for that metric, even if it has no value. The adapter then reports the gap. */
    public boolean isServed(Key<?> reader, String metric) {
        return served.containsKey(qualified(reader, metric));
    }

    /** Answers for a metric of one autoscaler, with no value if the series is {@code null}. */
    public void serve(Key<?> reader, String metric, @Nullable Series series) {
        served.put(qualified(reader, metric), Optional.ofNullable(series));
        changed();
    }

    public Reading read(Series series) {
        long now = world.now();
        return new Reading(
                series.description(),
                series.millisAt(Math.min(now, heldAt)),
                now < heldAt ? series.steadyUntil(now) : Times.FOREVER);
    }

    /** Runs the action, as a timer of that actor, when a metric is served anew or held. */
    public void onChange(ActorContext listener, Runnable action) {
        Alarm alarm = new Alarm(listener, action);
        listeners.add(alarm);
        listener.onStop(() -> listeners.remove(alarm));
    }

    /** Whether some value will never come to rest. */
    public boolean repeat() {
        return varying().anyMatch(Series::repeats);
    }

    /** Keeps every value as it is now. */
    public void hold() {
        heldAt = Math.min(heldAt, world.now());
        changed();
    }

    /** These signals and the other loads, as one. */
    public Loads plus(Loads others) {
        return new SignalLoads(this, others, world);
    }

    Stream<Series> varying() {
        return Stream.concat(given.values().stream(), served.values().stream().flatMap(Optional::stream))
                .distinct()
                .filter(series -> heldAt == Times.FOREVER && series.steadyUntil(world.startTime()) != Times.FOREVER);
    }

    private void changed() {
        listeners.forEach(alarm -> alarm.ringBy(world.now()));
    }
}
