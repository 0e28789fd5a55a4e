package io.towtank.scenarios.report;

import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.availability.Account;
import io.towtank.core.journal.Event;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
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
    private static final int MOST_LANES = 200;

    private final JsonGenerator json;
    private final Result result;
    private final History history;
    private final Explainer explainer;
    private final long start;
    private final List<CauseLink> links = new ArrayList<>();
    private final Map<CauseLink, Integer> numbers = new HashMap<>();

    /** A label on the ruler, at a time since time 0. */
    record Mark(long time, String text) {}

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

    void write(String failure, List<Mark> marks, ServingHistory serving, CostHistory cost) throws IOException {
        json.writeStringField("name", result.scenario().name());
        json.writeStringField("description", result.scenario().description());
        json.writeStringField("seed", Long.toString(result.seed()));
        json.writeStringField("digest", result.digest());
        json.writeStringField("replay", result.replayCommand().orElse(""));
        json.writeStringField("failure", failure);
        json.writeStringField("cutShort", Why.CUT_SHORT);
        json.writeNumberField("end", result.endedAt().toMillis());
        json.writeNumberField("startUp", millis(Timeline.endOfStartUp(result) - start));
        array("warnings", warnings(), json::writeString);
        array("podStates", PodHistory.STATES, json::writeString);
        array("nodeStates", NodeHistory.STATES, json::writeString);
        array("checks", result.verdicts(), this::check);
        List<Mark> steps = new ArrayList<>(marks);
        result.steps().forEach(step -> steps.add(new Mark(step.time() - start, step.message())));
        array("steps", steps, step -> row(millis(step.time()), step.text()));
        json.writeFieldName("cluster");
        gauges(history.cluster);
        json.writeFieldName("cost");
        series(cost.perHour);
        json.writeNumberField("costParts", CostHistory.PARTS);
        List<Account> troubled = serving.troubled();
        json.writeNumberField("troubled", troubled.size());
        json.writeNumberField("troubledBarePods", serving.troubledBarePods());
        array(
                "outages",
                troubled.subList(0, Math.min(troubled.size(), MOST_LANES)),
                each -> lane(each, serving.laneOf(each)));
        array("nodes", history.nodeHistories(), this::node);
        array("pods", history.podHistories(), this::pod);
        array("events", result.simulation().events(), this::event);
        json.writeArrayFieldStart("links");
        // Writing a link numbers its cause, so the list grows meanwhile.
        for (int i = 0; i < links.size(); i++) {
            link(links.get(i));
        }
        json.writeEndArray();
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
        json.writeStringField("verdict", verdict.conclusion().toString());
        json.writeStringField("occasion", verdict.occasion());
        json.writeStringField("expected", verdict.expected());
        json.writeStringField("position", verdict.position().toString());
        json.writeStringField("found", verdict.found());
        json.writeNumberField("at", verdict.at().toMillis());
        json.writeFieldName("story");
        explanation(verdict.failed() ? explainer.of(verdict) : Explanation.empty("", false));
        json.writeEndObject();
    }

    private void lane(Account account, ServingHistory.Lane lane) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", account.name());
        json.writeStringField("facts", String.join("; ", AvailabilityText.facts(account)));
        json.writeFieldName("wanted");
        series(lane.wanted);
        json.writeFieldName("serving");
        series(lane.serving);
        array("losses", lane.losses, loss -> row(millis(loss.time() - start), number(explainer.link(loss))));
        DesiredPods demand = account.serving() < account.wanted()
                        && result.simulation().server().get(account.key()) instanceof Unstructured object
                ? DesiredPods.of(result.simulation(), object)
                : null;
        array(
                "causes",
                demand == null ? List.of() : new Shortfall(result.simulation(), explainer, demand).causes(),
                this::explanation);
        json.writeEndObject();
    }

    private void node(NodeHistory node) throws IOException {
        row(node.name, node.zone, node.states, node, explainer.of(Kind.NODE.key(node.name), Explainer.NOW));
    }

    private void pod(PodHistory pod) throws IOException {
        int node = pod.nodeHistory == null ? NONE : pod.nodeHistory.index;
        Explanation why = explainer.of(pod.key, pod.until);
        row(pod.key.namespace(), pod.key.name(), pod.workload, node, millis(pod.boundAt), pod.states, why);
    }

    private void event(Event event) throws IOException {
        long at = millis(event.time() - start);
        String message = event.message().strip();
        row(at, event.warning(), event.reason(), event.about().namespace(), Why.subject(event.about()), message);
    }

    private void link(CauseLink link) throws IOException {
        long at = millis(link.time - start);
        row(link.order, at, link.actor, Why.subject(link.about), link.text, number(link.cause), link.cut);
    }

    private void explanation(Explanation why) throws IOException {
        row(why.heading(), why.beginningLost(), numbers(why.chains()), numbers(why.remarks()));
    }

    private List<Integer> numbers(List<CauseLink> some) {
        return some.stream().map(this::number).toList();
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

    private void row(Object... cells) throws IOException {
        json.writeStartArray();
        for (Object cell : cells) {
            if (cell instanceof TimeSeries series) {
                series(series);
            } else if (cell instanceof NodeHistory node) {
                gauges(node);
            } else if (cell instanceof Explanation why) {
                explanation(why);
            } else {
                Json.write(cell instanceof Boolean flag ? (Object) (flag ? 1 : 0) : cell, json);
            }
        }
        json.writeEndArray();
    }

    private static long millis(long nanos) {
        return nanos / Times.MILLISECOND;
    }
}
