package io.towtank.scenarios.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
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
    private record ThreadId(int pid, int tid) {}

    private record Lane(long since, ThreadId thread) {}

    private final JsonGenerator json;
    private final long start;
    private final long end;
    private final Map<Key<?>, List<Lane>> lanes = new HashMap<>();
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
        for (NodeHistory node : history.nodeHistories()) {
            ThreadId thread = process(node, "node/" + node.name);
            nodes.add(thread);
            lanes.put(Kind.NODE.key(node.name), List.of(new Lane(0, thread)));
            slices(thread, node.states, NodeHistory.STATES);
        }
        for (PodHistory pod : history.podHistories()) {
            NodeHistory node = pod.nodeHistory;
            ThreadId thread = new ThreadId((node == null ? cluster : nodes.get(node.index)).pid(), ++ids);
            event("M", thread, "thread_name", 0, args("name", pod.key.toString()));
            lanes.computeIfAbsent(pod.key, key -> new ArrayList<>(1)).add(new Lane(pod.createdAt, thread));
            slices(thread, pod.states, PodHistory.STATES);
        }
        for (Note step : result.steps()) {
            instant(cluster, step.message(), step, "g", step.message());
        }
        for (Event event : result.simulation().events()) {
            ThreadId thread = cluster;
            for (Lane lane : lanes.getOrDefault(event.about(), List.of())) {
                thread = lane.since() <= event.time() - start ? lane.thread() : thread;
            }
            instant(thread, event.reason(), event, "t", event.message());
        }
    }

    private ThreadId process(NodeHistory node, String name) throws IOException {
        ThreadId thread = new ThreadId(++ids, ids);
        event("M", thread, "process_name", 0, args("name", name));
        event("M", thread, "thread_name", 0, args("name", node.name.isEmpty() ? "events" : "node"));
        for (Map.Entry<Gauge, TimeSeries> gauge : node.gauges.entrySet()) {
            TimeSeries series = gauge.getValue();
            for (int i = 0; i < series.size(); i++) {
                event("C", thread, gauge.getKey().label(), series.time(i), args("value", series.value(i)));
            }
        }
        return thread;
    }

    private void slices(ThreadId thread, TimeSeries states, List<String> names) throws IOException {
        for (int i = 0; i < states.size(); i++) {
            if (states.value(i) != 0) {
                long until = i + 1 < states.size() ? states.time(i + 1) : end;
                Fields duration = Fields.of("dur", micros(until) - micros(states.time(i)));
                event("X", thread, names.get((int) states.value(i)), states.time(i), duration);
            }
        }
    }

    private void instant(ThreadId thread, String name, Entry entry, String scope, String message) throws IOException {
        Fields args = Fields.of("object", Names.of(entry.about()), "message", message);
        event("i", thread, name, entry.time() - start, Fields.of("s", scope, "args", args));
    }

    private void event(String phase, ThreadId thread, String name, long time, Fields rest) throws IOException {
        Fields head = Fields.of("ph", phase, "name", name, "pid", thread.pid(), "tid", thread.tid());
        Json.write(
                Fields.builder()
                        .putAll(head)
                        .put("ts", micros(time))
                        .putAll(rest)
                        .build(),
                json);
    }

    private static Fields args(String key, Object value) {
        return Fields.of("args", Fields.of(key, value));
    }

    private static long micros(long nanos) {
        return nanos / 1000;
    }
}
