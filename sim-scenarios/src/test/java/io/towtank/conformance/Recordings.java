package io.towtank.conformance;

import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.JsonReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Recordings of the real components. An area is the test resource {@code io/towtank/conformance/AREA.jsonl.gz}, with
 * one recording on each line.
 */
public final class Recordings {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** The documents of a scenario, and what the real components made of them. */
    public record Recording(String name, String area, List<JsonNode> documents, JsonNode expect) {
        /** What {@code towtank run --explain -o json} gives for it. */
        public JsonNode play() {
            StringJoiner text = new StringJoiner("\n---\n");
            documents.forEach(document -> text.add(document.toString()));
            return json(Scenario.parse(text.toString()).withDecisions().play());
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private Recordings() {}

    static List<Recording> of(String area) {
        try (InputStream packed = Recordings.class.getResourceAsStream(area + ".jsonl.gz")) {
            return MAPPER.readerFor(Recording.class)
                    .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .<Recording>readValues(
                            new GZIPInputStream(Objects.requireNonNull(packed, "no recordings of " + area)))
                    .readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A test for each recording. The comparator gets what is expected and then the result, on several threads. */
    public static Stream<DynamicTest> replay(String area, BiConsumer<JsonNode, JsonNode> comparator) {
        return of(area).parallelStream().map(recording -> judged(recording, comparator)).toList().stream();
    }

    private static DynamicTest judged(Recording recording, BiConsumer<JsonNode, JsonNode> comparator) {
        Throwable difference = catchThrowable(() -> comparator.accept(recording.expect(), recording.play()));
        return DynamicTest.dynamicTest(recording.name(), () -> {
            if (difference != null) {
                throw new AssertionError(recording.name() + ": " + difference.getMessage(), difference);
            }
        });
    }

    public static JsonNode json(Result result) {
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            JsonReport.write(result, out);
            return MAPPER.readTree(out.toByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
