package io.towtank.scenarios.report.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.towtank.core.api.ApiServer;
import io.towtank.core.availability.Account;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.engine.loop.Hold;
import io.towtank.core.engine.loop.Holds;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Event;
import io.towtank.core.manifest.reader.Controls;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Position;
import io.towtank.core.model.Secrets;
import io.towtank.core.scheduler.Decision;
import io.towtank.plugins.descheduler.DryRunEviction;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A result for programs: one JSON object on one line, in UTF-8. Times are seconds since time 0. */
public final class JsonReport {
    /** Its generators leave the stream open. */
    public static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .characterEscapes(Controls.JSON_ESCAPES)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            // The JDK's own way of writing a double differs between its versions.
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();

    private final JsonGenerator json;
    private final long start;

    private JsonReport(JsonGenerator json, long start) {
        this.json = json;
        this.start = start;
    }

    /** Streams the result, one object of the cluster at a time, and leaves the stream open. */
    public static void write(Result result, OutputStream out) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out)) {
            new JsonReport(json, result.simulation().world().startTime()).result(result);
            json.writeRaw('\n');
        }
    }

    /** Writes the line that stands in for the result of a file that could not be played. */
    public static void writeError(String file, String error, OutputStream out) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out)) {
            new JsonReport(json, 0).value(Fields.of("file", file, "error", error));
            json.writeRaw('\n');
        }
    }

    private void result(Result result) throws IOException {
        json.writeStartObject();
        json.writeStringField("apiVersion", "towtank/v1");
        json.writeStringField("kind", "Result");
        json.writeStringField("file", result.scenario().file());
        json.writeStringField("scenario", result.scenario().name());
        json.writeNumberField("seed", result.seed());
        json.writeBooleanField("hunt", result.scenario().isHunting());
        json.writeStringField("verdict", result.conclusion().toString());
        json.writeBooleanField("passed", result.passed());
        array("failures", result.failures(), Verdict::toString);
        seconds("endedAt", result.endedAt().toNanos());
        json.writeStringField("digest", result.digest());
        array("gaps", GapReport.json(result.gaps()), gap -> gap);
        array("warnings", result.warnings(), warning -> warning);
        each("diagnostics", result.diagnostics(), this::diagnostic);
        json.writeStringField("replay", result.replayCommand().orElse(null));
        each("checks", result.verdicts(), this::verdict);
        each("availability", result.availability(), this::account);
        array("nodeGroups", result.bills(), JsonReport::bill);
        each("wouldEvict", result.wouldEvict(), this::dryRun);
        if (result.scenario().isHunting()) {
            each("holds", result.simulation().service(Holds.class).all(), this::hold);
        }
        objects(result.simulation().server());
        each("events", result.simulation().events(), this::event);
        each("removed", result.simulation().journal().removals(), this::removal);
        if (result.decisions().isPresent()) {
            each("decisions", result.decisions().get(), this::decision);
        }
        json.writeEndObject();
    }

    private void objects(ApiServer server) throws IOException {
        json.writeArrayFieldStart("objects");
        for (Kind<?> kind : server.kinds()) {
            for (ApiObject object : server.list(kind)) {
                object(object);
            }
        }
        json.writeEndArray();
    }

    /** A client of the API may have written a Secret with its values. */
    private void object(ApiObject object) throws IOException {
        value(object.kind().equals(Kind.SECRET) ? Secrets.emptied(object.toFields()) : object.toFields());
    }

    private void diagnostic(Diagnostic diagnostic) throws IOException {
        json.writeStringField("code", diagnostic.code());
        json.writeStringField("severity", diagnostic.severity().toString());
        json.writeStringField("object", diagnostic.objectName());
        json.writeStringField(
                "position", diagnostic.position().map(Position::toString).orElse(null));
        seconds("at", diagnostic.at().toNanos());
        json.writeStringField("text", diagnostic.text());
    }

    private void account(Account account) throws IOException {
        json.writeStringField("name", account.name());
        seconds("downSeconds", account.downtime().toNanos());
        seconds("shortSeconds", account.shortTime().toNanos());
        json.writeNumberField("lowest", account.lowest());
        json.writeNumberField("wanted", account.wanted());
        json.writeNumberField("serving", account.serving());
        json.writeBooleanField("hasServed", account.hasServed());
        json.writeNumberField("unservedCpu", account.unservedCpu());
        each("outages", account.outages(), outage -> {
            seconds("from", outage.from().toNanos());
            seconds("to", outage.to().toNanos());
            json.writeBooleanField("ongoing", outage.ongoing());
        });
    }

    private void hold(Hold hold) throws IOException {
        at(hold.time());
        seconds("for", hold.span());
        json.writeStringField("actor", hold.actor());
        json.writeStringField("delivery", hold.channel());
    }

    private static Fields bill(Result.Bill bill) {
        return Fields.of(
                "name", bill.nodeGroup(), "nodes", bill.nodes(), "nodeHours", bill.nodeHours(), "cost", bill.cost());
    }

    private void verdict(Verdict verdict) throws IOException {
        json.writeStringField(
                "status", verdict.status().name().toLowerCase(Locale.ROOT).replace('_', '-'));
        json.writeStringField("verdict", verdict.conclusion().toString());
        json.writeStringField("position", verdict.position().toString());
        json.writeStringField("occasion", verdict.occasion());
        json.writeStringField("expected", verdict.expected());
        if (verdict.status() != Verdict.Status.NOT_ASKED) {
            json.writeStringField("found", verdict.found());
            seconds("at", verdict.at().toNanos());
        }
        if (verdict.failed()) {
            each("events", verdict.events(), this::event);
        }
    }

    private void event(Event event) throws IOException {
        at(event.time());
        json.writeStringField("kind", event.about().kind().name());
        json.writeStringField("namespace", event.about().namespace());
        json.writeStringField("name", event.about().name());
        json.writeStringField("type", event.type());
        json.writeStringField("reason", event.reason());
        json.writeStringField("message", event.message());
        json.writeStringField("source", event.source());
    }

    private void dryRun(DryRunEviction eviction) throws IOException {
        at(eviction.time());
        json.writeStringField("pod", eviction.pod().toString());
        json.writeStringField("node", eviction.node());
        json.writeStringField("profile", eviction.profile());
        json.writeStringField("strategy", eviction.strategy());
        json.writeStringField("why", eviction.why());
    }

    private void removal(Change removal) throws IOException {
        at(removal.time());
        json.writeFieldName("object");
        object(removal.object());
    }

    private void decision(Decision decision) throws IOException {
        at(decision.time());
        json.writeStringField("pod", decision.pod().toString());
        json.writeStringField("node", decision.node());
        json.writeStringField("message", decision.message());
        json.writeObjectFieldStart("rejected");
        for (var node : decision.rejected().entrySet()) {
            json.writeFieldName(node.getKey());
            value(Fields.of(
                    "plugin",
                    node.getValue().plugin(),
                    "reasons",
                    node.getValue().reasons()));
        }
        json.writeEndObject();
        json.writeObjectFieldStart("scores");
        for (var node : decision.scores().entrySet()) {
            json.writeFieldName(node.getKey());
            value(Fields.from(node.getValue()));
        }
        json.writeEndObject();
        json.writeStringField("nominated", decision.nominated());
        array("victims", decision.victims(), Object::toString);
    }

    private void at(long time) throws IOException {
        seconds("at", time - start);
    }

    private void seconds(String name, long nanos) throws IOException {
        BigDecimal exact = BigDecimal.valueOf(nanos, 9).stripTrailingZeros();
        json.writeNumberField(name, exact.scale() < 1 ? exact.setScale(1) : exact);
    }

    private interface Members<T> {
        void write(T item) throws IOException;
    }

    /** A list of objects, whose members are streamed. */
    private <T> void each(String name, List<T> items, Members<T> members) throws IOException {
        json.writeArrayFieldStart(name);
        for (T item : items) {
            json.writeStartObject();
            members.write(item);
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private <T> void array(String name, List<T> items, Function<T, Object> toValue) throws IOException {
        json.writeFieldName(name);
        value(items.stream().map(toValue).toList());
    }

    private void value(Object value) throws IOException {
        Json.write(value, json);
    }
}
