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
    private final Narrator narrator;
    private final long start;
    private final List<Link> links = new ArrayList<>();
    private final Map<Link, Integer> numbers = new HashMap<>();

    @FunctionalInterface
    private interface Item<T> {
        void write(T item) throws IOException;
    }

    PageData(JsonGenerator json, Result result, History history) {
        this.json = json;
        this.result = result;
        this.history = history;
        this.narrator = new Narrator(result.simulation());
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
        array("podStates", Life.STATES, json::writeString);
        array("nodeStates", Track.STATES, json::writeString);
        array("checks", result.verdicts(), this::check);
        array("steps", result.steps(), this::step);
        json.writeFieldName("cluster");
        gauges(history.cluster);
        array("nodes", history.tracks(), this::node);
        array("pods", history.lives(), this::pod);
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
        all.addAll(history.doubts);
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
        story(verdict.failed() ? narrator.of(verdict) : Story.empty("", false));
        json.writeEndObject();
    }

    private void step(Note step) throws IOException {
        row(millis(step.time() - start), step.message());
        json.writeEndArray();
    }

    private void node(Track track) throws IOException {
        row(track.name, track.zone);
        series(track.states);
        gauges(track);
        story(narrator.of(Kind.NODE.key(track.name), Narrator.NOW));
        json.writeEndArray();
    }

    private void pod(Life life) throws IOException {
        Track track = life.track;
        row(life.key.namespace(), life.key.name(), life.workload, track == null ? NONE : track.index);
        json.writeNumber(millis(life.boundAt));
        series(life.states);
        story(narrator.of(life.key, life.until));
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

    private void link(Link link) throws IOException {
        row(link.order, millis(link.time - start), link.actor, Why.subject(link.about), link.text);
        json.writeNumber(number(link.cause));
        json.writeNumber(link.cut ? 1 : 0);
        json.writeEndArray();
    }

    private void story(Story story) throws IOException {
        row(story.heading(), story.beginningLost() ? 1 : 0);
        for (List<Link> part : List.of(story.chains(), story.asides())) {
            json.writeArray(part.stream().mapToInt(this::number).toArray(), 0, part.size());
        }
        json.writeEndArray();
    }

    private int number(@Nullable Link link) {
        if (link == null) {
            return NONE;
        }
        return numbers.computeIfAbsent(link, unseen -> {
            links.add(unseen);
            return links.size() - 1;
        });
    }

    private void gauges(Track track) throws IOException {
        json.writeStartObject();
        for (Map.Entry<Gauge, Series> gauge : track.gauges.entrySet()) {
            json.writeFieldName(gauge.getKey().label());
            series(gauge.getValue());
        }
        json.writeEndObject();
    }

    private void series(Series series) throws IOException {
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
