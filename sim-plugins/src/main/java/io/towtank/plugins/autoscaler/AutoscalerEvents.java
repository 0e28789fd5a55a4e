package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Emits the autoscaler's events. By default it drops repeats of an object and reason for 5 minutes. */
final class AutoscalerEvents implements EventRecorder {
    private static final long DEDUPLICATION_WINDOW = 5 * Times.MINUTE;

    private final ActorContext context;
    private final Options options;
    private final EventRecorder events;
    private final Key<?> statusConfigMap;
    private final Map<EventKey, Long> suppressedUntil = new LinkedHashMap<>();

    private record EventKey(Key<?> about, String reason) {}

    AutoscalerEvents(ActorContext context, Options options) {
        this.context = context;
        this.options = options;
        this.events = context.events("cluster-autoscaler");
        this.statusConfigMap = Kind.CONFIG_MAP.key(options.namespace, options.statusConfigMapName);
    }

    @Override
    public void emit(Key<?> about, boolean warning, String reason, Supplier<String> message) {
        if (nextAllowedTime(about, reason) <= context.now()) {
            if (!options.recordsDuplicateEvents) {
                suppressedUntil.put(new EventKey(about, reason), context.now() + DEDUPLICATION_WINDOW);
            }
            events.emit(about, warning, reason, message);
        }
    }

    /** The earliest time at which such an event is not dropped as a repeat. */
    long nextAllowedTime(Key<?> about, String reason) {
        Iterator<Long> oldestFirst = suppressedUntil.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next() <= context.now()) {
            oldestFirst.remove();
        }
        return suppressedUntil.getOrDefault(new EventKey(about, reason), context.now());
    }

    /** Emits a Normal event on the status ConfigMap. */
    void status(String reason, String message) {
        if (options.writesStatus) {
            normal(statusConfigMap, reason, () -> message);
        }
    }

    void statusWarning(String reason, String message) {
        if (options.writesStatus) {
            warning(statusConfigMap, reason, () -> message);
        }
    }
}
