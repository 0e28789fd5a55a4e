package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiServer;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes Event objects of the journal's events, and counts repeats as client-go's recorder does. */
final class EventStore {
    static final Kind<Unstructured> KIND = Kind.namespaced("v1", "Event");

    private static final int MAX_EVENTS = 20_000;

    /** Events that differ only in message are combined from the tenth message on, until the interval passes quietly. */
    private static final int AGGREGATE_MAX_EVENTS = 10;

    private static final long AGGREGATE_INTERVAL = 10 * Times.MINUTE;

    private final ApiServer store;
    private final Map<Key<?>, Unstructured> objects = new LinkedHashMap<>();
    private final Map<SeriesKey, Key<?>> series = new LinkedHashMap<>();
    private final Map<AggregateKey, Aggregate> aggregates = new LinkedHashMap<>();

    private record AggregateKey(Key<?> about, String uid, String source, String type, String reason) {}

    /** Combined events have no message of their own. */
    private record SeriesKey(AggregateKey key, @Nullable String message) {}

    private record Aggregate(Set<String> messages, long lastSeen) {}

    EventStore(ApiServer store) {
        this.store = store;
    }

    @Nullable
    Unstructured get(Key<?> key) {
        return objects.get(key);
    }

    Collection<Unstructured> all() {
        return objects.values();
    }

    /** Returns the write that a real recorder would have made. */
    Change add(Event event) {
        ApiObject involvedObject = store.get(event.about());
        AggregateKey key = new AggregateKey(
                event.about(),
                involvedObject == null ? "" : involvedObject.uid(),
                event.source(),
                event.type(),
                event.reason());
        String message = event.message();
        boolean combined = shouldAggregate(key, message, event.time());
        SeriesKey id = new SeriesKey(key, combined ? null : message);
        Unstructured before = objects.get(series.get(id));
        Unstructured base = before != null ? before : newEvent(event, key, involvedObject);
        Unstructured after = base.withMeta(base.meta().withVersion(event.id(), 0))
                .withBody(base.body()
                        .with("message", (combined ? "(combined from similar events): " : "") + message)
                        .with("count", base.body().number("count", 0) + 1)
                        .with("lastTimestamp", Times.format(event.time())));
        putLatest(series, id, after.key());
        putLatest(objects, after.key(), after);
        return new Change(event.id(), event.time(), event.actor(), event.cause(), before, after, false);
    }

    private boolean shouldAggregate(AggregateKey key, String message, long time) {
        Aggregate known = aggregates.get(key);
        Set<String> messages =
                known == null || time - known.lastSeen() > AGGREGATE_INTERVAL ? new HashSet<>() : known.messages();
        putLatest(aggregates, key, new Aggregate(messages, time));
        if (messages.size() < AGGREGATE_MAX_EVENTS - 1) {
            messages.add(message);
        }
        return !messages.contains(message);
    }

    private static Unstructured newEvent(Event event, AggregateKey key, @Nullable ApiObject involvedObject) {
        Key<?> about = event.about();
        // A real name ends in the time in nanoseconds. Simulated events often share a time, so the id is added.
        Meta meta = Meta.named(
                        about.namespace().isEmpty() ? "default" : about.namespace(),
                        about.name() + "." + Long.toHexString(Times.truncate(event.time()) + event.id()))
                .withIdentity(new UUID(event.time(), event.id()).toString(), event.time());
        Fields involved = Fields.of(
                        "apiVersion",
                        about.kind().apiVersion(),
                        "kind",
                        about.kind().name(),
                        "name",
                        about.name())
                .withUnlessZero("namespace", about.namespace())
                .withUnlessZero("uid", key.uid());
        String host = !event.source().equals("kubelet")
                ? ""
                : involvedObject instanceof Pod pod
                        ? pod.nodeName()
                        : about.kind().equals(Kind.NODE) ? about.name() : "";
        return Unstructured.of(
                KIND,
                meta,
                Fields.builder()
                        .put("involvedObject", involved)
                        .put("type", event.type())
                        .put("reason", event.reason())
                        .put("source", Fields.of("component", event.source()).withUnlessZero("host", host))
                        .put("reportingComponent", event.source())
                        .put("reportingInstance", host)
                        .putTime("firstTimestamp", event.time())
                        .build());
    }

    private static <K, V> void putLatest(Map<K, V> map, K key, V value) {
        map.remove(key);
        map.put(key, value);
        if (map.size() > MAX_EVENTS) {
            map.remove(map.keySet().iterator().next());
        }
    }
}
