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

/** Emits the autoscaler's events. Unless duplicates are asked for, one reason reaches one object once in 5 minutes. */
final class Announcer implements EventRecorder {
    private static final long QUIET = 5 * Times.MINUTE;

    private final ActorContext context;
    private final Options options;
    private final EventRecorder events;
    private final Key<?> status;
    private final Map<Topic, Long> quietUntil = new LinkedHashMap<>();

    private record Topic(Key<?> about, String reason) {}

    Announcer(ActorContext context, Options options) {
        this.context = context;
        this.options = options;
        this.events = context.events("cluster-autoscaler");
        this.status = Kind.CONFIG_MAP.key(options.namespace, options.statusName);
    }

    @Override
    public void emit(Key<?> about, boolean warning, String reason, Supplier<String> message) {
        if (nextChance(about, reason) <= context.now()) {
            if (!options.duplicatesEvents) {
                quietUntil.put(new Topic(about, reason), context.now() + QUIET);
            }
            events.emit(about, warning, reason, message);
        }
    }

    /** The first moment, from now on, at which such an event gets through. */
    long nextChance(Key<?> about, String reason) {
        Iterator<Long> oldestFirst = quietUntil.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next() <= context.now()) {
            oldestFirst.remove();
        }
        return quietUntil.getOrDefault(new Topic(about, reason), context.now());
    }

    /** An event on the status ConfigMap. */
    void status(boolean warning, String reason, String message) {
        if (options.writesStatus) {
            emit(status, warning, reason, () -> message);
        }
    }
}
