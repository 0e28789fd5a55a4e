package io.towtank.scenarios.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.format.JsonReport;
import io.towtank.scenarios.targets.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The Chrome trace format: a process for the cluster and for each node, and a thread for each pod. */
final class ChromeTrace {
    private record Place(int process, int thread) {}

    private record Stay(long since, Place place) {}

    private final JsonGenerator json;
    private final long start;
    private final long end;
    private final Map<Key<?>, List<Stay>> stays = new HashMap<>();
    private int ids;

    private ChromeTrace(JsonGenerator json, Result result) {
        this.json = json;
        this.start = result.simulation().world().startTime();
        this.end = result.endedAt().toNanos();
    }

    static void write(Result result, History history, OutputStream out) throws IOException {
        try (JsonGenerator json = JsonReport.FACTORY.createGenerator(out)) {
            json.writeStartObject();
            json.writeArrayFieldStart("traceEvents");
            new ChromeTrace(json, result).events(result, history);
            json.writeEndArray();
            json.writeEndObject();
        }
    }

    private void events(Result result, History history) throws IOException {
        Place cluster = process(history.cluster, "cluster: " + result.scenario().name() + ", seed " + result.seed());
        List<Place> nodes = new ArrayList<>();
        for (Track track : history.tracks()) {
            Place place = process(track, "node/" + track.name);
            nodes.add(place);
            stays.put(Kind.NODE.key(track.name), List.of(new Stay(0, place)));
            slices(place, track.states, Track.STATES);
        }
        for (Life life : history.lives()) {
            Track track = life.track;
            Place place = new Place((track == null ? cluster : nodes.get(track.index)).process(), ++ids);
            name("thread_name", place, life.key.toString());
            stays.computeIfAbsent(life.key, key -> new ArrayList<>(1)).add(new Stay(life.createdAt, place));
            slices(place, life.states, Life.STATES);
        }
        for (Note step : result.steps()) {
            instant(cluster, step.message(), step, "g", step.message());
        }
        for (Event event : result.simulation().events()) {
            Place place = cluster;
            for (Stay stay : stays.getOrDefault(event.about(), List.of())) {
                place = stay.since() <= event.time() - start ? stay.place() : place;
            }
            instant(place, event.reason(), event, "t", event.message());
        }
    }

    private Place process(Track track, String name) throws IOException {
        Place place = new Place(++ids, ids);
        name("process_name", place, name);
        name("thread_name", place, track.name.isEmpty() ? "events" : "node");
        for (Map.Entry<Gauge, Series> gauge : track.gauges.entrySet()) {
            Series series = gauge.getValue();
            for (int i = 0; i < series.size(); i++) {
                open("C", place, gauge.getKey().label(), series.time(i));
                json.writeObjectFieldStart("args");
                json.writeNumberField("value", series.value(i));
                close();
            }
        }
        return place;
    }

    private void slices(Place place, Series states, List<String> names) throws IOException {
        for (int i = 0; i < states.size(); i++) {
            if (states.value(i) != 0) {
                long until = i + 1 < states.size() ? states.time(i + 1) : end;
                open("X", place, names.get((int) states.value(i)), states.time(i));
                json.writeNumberField("dur", micros(until) - micros(states.time(i)));
                json.writeEndObject();
            }
        }
    }

    private void name(String what, Place place, String name) throws IOException {
        open("M", place, what, 0);
        json.writeObjectFieldStart("args");
        json.writeStringField("name", name);
        close();
    }

    private void instant(Place place, String name, Entry entry, String scope, String message) throws IOException {
        open("i", place, name, entry.time() - start);
        json.writeStringField("s", scope);
        json.writeObjectFieldStart("args");
        json.writeStringField("object", Names.of(entry.about()));
        json.writeStringField("message", message);
        close();
    }

    private void open(String phase, Place place, String name, long time) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeNumberField("pid", place.process());
        json.writeNumberField("tid", place.thread());
        json.writeNumberField("ts", micros(time));
    }

    private void close() throws IOException {
        json.writeEndObject();
        json.writeEndObject();
    }

    private static long micros(long nanos) {
        return nanos / 1000;
    }
}
