package io.towtank.scenarios.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Verdict;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the page shows, as JSON. Times are milliseconds since time 0, and what is numerous is an array of its fields. */
final class PageData {
    private static final int NONE = -1;

    private final JsonGenerator json;
    private final Result result;
    private final History history;
    private final Explainer explainer;
    private final long start;
    private final List<CauseLink> links = new ArrayList<>();
    private final Map<CauseLink, Integer> numbers = new HashMap<>();

    @FunctionalInterface
    private interface Item<T> {
        void write(T item) throws IOException;
    }

    PageData(JsonGenerator json, Result result, History history) {
        this.json = json;
        this.result = result;
        this.history = history;
        this.explainer = new Explainer(result.simulation());
        this.start = result.simulation().world().startTime();
    }

    void write(String failure) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", result.scenario().name());
        json.writeStringField("description", result.scenario().description());
        json.writeStringField("seed", Long.toString(result.seed()));
        json.writeStringField("digest", result.digest());
        json.writeStringField("replay", result.replayCommand().orElse(""));
        json.writeStringField("failure", failure);
        json.writeStringField("cutShort", Why.CUT_SHORT);
        json.writeNumberField("end", result.endedAt().toMillis());
        json.writeStringField("verdict", result.conclusion().toString());
        array("warnings", warnings(), json::writeString);
        array("podStates", PodHistory.STATES, json::writeString);
        array("nodeStates", NodeHistory.STATES, json::writeString);
        array("checks", result.verdicts(), this::check);
        array("steps", result.steps(), this::step);
        json.writeFieldName("cluster");
        gauges(history.cluster);
        array("nodes", history.nodeHistories(), this::node);
        array("pods", history.podHistories(), this::pod);
        array("events", result.simulation().events(), this::event);
        json.writeArrayFieldStart("links");
        // Writing a link numbers its cause, so the list grows meanwhile.
        for (int i = 0; i < links.size(); i++) {
            link(links.get(i));
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private List<String> warnings() {
        Set<String> all = new LinkedHashSet<>(result.warnings());
        all.addAll(history.usageWarnings);
        if (history.forgotten() > 0) {
            all.add("the lanes lack the " + history.forgotten() + " pods that were removed first");
        }
        return List.copyOf(all);
    }

    private <T> void array(String name, Iterable<T> items, Item<T> each) throws IOException {
        json.writeArrayFieldStart(name);
        for (T item : items) {
            each.write(item);
        }
        json.writeEndArray();
    }

    private void check(Verdict verdict) throws IOException {
        json.writeStartObject();
        json.writeStringField("status", verdict.status().name());
        json.writeStringField("occasion", verdict.occasion());
        json.writeStringField("expected", verdict.expected());
        json.writeStringField("position", verdict.position().toString());
        json.writeStringField("found", verdict.found());
        json.writeNumberField("at", verdict.at().toMillis());
        json.writeFieldName("story");
        explanation(verdict.failed() ? explainer.of(verdict) : Explanation.empty("", false));
        json.writeEndObject();
    }

    private void step(Note step) throws IOException {
        row(millis(step.time() - start), step.message());
        json.writeEndArray();
    }

    private void node(NodeHistory nodeHistory) throws IOException {
        row(nodeHistory.name, nodeHistory.zone);
        series(nodeHistory.states);
        gauges(nodeHistory);
        explanation(explainer.of(Kind.NODE.key(nodeHistory.name), Explainer.NOW));
        json.writeEndArray();
    }

    private void pod(PodHistory podHistory) throws IOException {
        NodeHistory nodeHistory = podHistory.nodeHistory;
        row(
                podHistory.key.namespace(),
                podHistory.key.name(),
                podHistory.workload,
                nodeHistory == null ? NONE : nodeHistory.index);
        json.writeNumber(millis(podHistory.boundAt));
        series(podHistory.states);
        explanation(explainer.of(podHistory.key, podHistory.until));
        json.writeEndArray();
    }

    private void event(Event event) throws IOException {
        row(
                millis(event.time() - start),
                event.warning() ? 1 : 0,
                event.reason(),
                event.about().namespace());
        json.writeString(Why.subject(event.about()));
        json.writeString(event.message().strip());
        json.writeEndArray();
    }

    private void link(CauseLink link) throws IOException {
        row(link.order, millis(link.time - start), link.actor, Why.subject(link.about), link.text);
        json.writeNumber(number(link.cause));
        json.writeNumber(link.cut ? 1 : 0);
        json.writeEndArray();
    }

    private void explanation(Explanation explanation) throws IOException {
        row(explanation.heading(), explanation.beginningLost() ? 1 : 0);
        for (List<CauseLink> part : List.of(explanation.chains(), explanation.remarks())) {
            json.writeArray(part.stream().mapToInt(this::number).toArray(), 0, part.size());
        }
        json.writeEndArray();
    }

    private int number(@Nullable CauseLink link) {
        if (link == null) {
            return NONE;
        }
        return numbers.computeIfAbsent(link, unseen -> {
            links.add(unseen);
            return links.size() - 1;
        });
    }

    private void gauges(NodeHistory nodeHistory) throws IOException {
        json.writeStartObject();
        for (Map.Entry<Gauge, TimeSeries> gauge : nodeHistory.gauges.entrySet()) {
            json.writeFieldName(gauge.getKey().label());
            series(gauge.getValue());
        }
        json.writeEndObject();
    }

    private void series(TimeSeries series) throws IOException {
        json.writeStartArray();
        for (int i = 0; i < series.size(); i++) {
            json.writeNumber(millis(series.time(i)));
            json.writeNumber(series.value(i));
        }
        json.writeEndArray();
    }

    /** Opens an array with these texts and numbers. */
    private void row(Object... cells) throws IOException {
        json.writeStartArray();
        for (Object cell : cells) {
            if (cell instanceof Number number) {
                json.writeNumber(number.longValue());
            } else {
                json.writeString(cell.toString());
            }
        }
    }

    private static long millis(long nanos) {
        return nanos / Times.MILLISECOND;
    }
}
