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
    private record ThreadId(int process, int thread) {}

    private record OpenSlice(long since, ThreadId place) {}

    private final JsonGenerator json;
    private final long start;
    private final long end;
    private final Map<Key<?>, List<OpenSlice>> openSlices = new HashMap<>();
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
        ThreadId cluster =
                process(history.cluster, "cluster: " + result.scenario().name() + ", seed " + result.seed());
        List<ThreadId> nodes = new ArrayList<>();
        for (NodeHistory nodeHistory : history.nodeHistories()) {
            ThreadId place = process(nodeHistory, "node/" + nodeHistory.name);
            nodes.add(place);
            openSlices.put(Kind.NODE.key(nodeHistory.name), List.of(new OpenSlice(0, place)));
            slices(place, nodeHistory.states, NodeHistory.STATES);
        }
        for (PodHistory podHistory : history.podHistories()) {
            NodeHistory nodeHistory = podHistory.nodeHistory;
            ThreadId place =
                    new ThreadId((nodeHistory == null ? cluster : nodes.get(nodeHistory.index)).process(), ++ids);
            name("thread_name", place, podHistory.key.toString());
            openSlices
                    .computeIfAbsent(podHistory.key, key -> new ArrayList<>(1))
                    .add(new OpenSlice(podHistory.createdAt, place));
            slices(place, podHistory.states, PodHistory.STATES);
        }
        for (Note step : result.steps()) {
            instant(cluster, step.message(), step, "g", step.message());
        }
        for (Event event : result.simulation().events()) {
            ThreadId place = cluster;
            for (OpenSlice stay : openSlices.getOrDefault(event.about(), List.of())) {
                place = stay.since() <= event.time() - start ? stay.place() : place;
            }
            instant(place, event.reason(), event, "t", event.message());
        }
    }

    private ThreadId process(NodeHistory nodeHistory, String name) throws IOException {
        ThreadId place = new ThreadId(++ids, ids);
        name("process_name", place, name);
        name("thread_name", place, nodeHistory.name.isEmpty() ? "events" : "node");
        for (Map.Entry<Gauge, TimeSeries> gauge : nodeHistory.gauges.entrySet()) {
            TimeSeries series = gauge.getValue();
            for (int i = 0; i < series.size(); i++) {
                open("C", place, gauge.getKey().label(), series.time(i));
                json.writeObjectFieldStart("args");
                json.writeNumberField("value", series.value(i));
                close();
            }
        }
        return place;
    }

    private void slices(ThreadId place, TimeSeries states, List<String> names) throws IOException {
        for (int i = 0; i < states.size(); i++) {
            if (states.value(i) != 0) {
                long until = i + 1 < states.size() ? states.time(i + 1) : end;
                open("X", place, names.get((int) states.value(i)), states.time(i));
                json.writeNumberField("dur", micros(until) - micros(states.time(i)));
                json.writeEndObject();
            }
        }
    }

    private void name(String what, ThreadId place, String name) throws IOException {
        open("M", place, what, 0);
        json.writeObjectFieldStart("args");
        json.writeStringField("name", name);
        close();
    }

    private void instant(ThreadId place, String name, Entry entry, String scope, String message) throws IOException {
        open("i", place, name, entry.time() - start);
        json.writeStringField("s", scope);
        json.writeObjectFieldStart("args");
        json.writeStringField("object", Names.of(entry.about()));
        json.writeStringField("message", message);
        close();
    }

    private void open(String phase, ThreadId place, String name, long time) throws IOException {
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
