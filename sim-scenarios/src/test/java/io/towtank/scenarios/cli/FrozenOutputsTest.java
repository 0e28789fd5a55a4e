package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Exploration;
import io.towtank.scenarios.formats.Frozen;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.support.Version;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a program could read in a release's JSON, it can read in today's. The values may differ. */
class FrozenOutputsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Kubernetes' objects, whose fields follow the model. */
    private static final String OPAQUE = "\\.objects\\[]|\\.removed\\[]\\.object";

    /** Their keys are names of nodes and plugins. */
    private static final String MAPS = "\\.decisions\\[]\\.(rejected|scores|scores\\.\\*)";

    private static String stored(String name) throws IOException {
        return Files.readString(Frozen.file("outputs/" + name));
    }

    private static JsonNode towtank(String line) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        PrintStream errors = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
        Towtank.run(
                new Terminal(InputStream.nullInputStream(), out, errors, Style.PLAIN, false),
                Stream.of((line + " -o json").split(" ", -1))
                        .map(word -> word.matches(".*\\.(yaml|json)")
                                ? Frozen.file("outputs/" + word).toString()
                                : word)
                        .toArray(String[]::new));
        return JSON.readTree(out.toByteArray());
    }

    @ParameterizedTest
    @CsvSource({
        "result.json, run subject.yaml --explain --hunt",
        "error.json, run missing.yaml",
        "why.json, why subject.yaml pod/urgent",
        "exploration.json, explore subject.yaml --seeds 1..4",
        "shard-0.json, explore subject.yaml --seeds 1..4 --shard 0/2",
        "comparison.json, compare subject.yaml roomy.yaml --seeds 1..4",
        "survival.json, survive roomy.yaml --allow-downtime 10m",
        "capacity.json, capacity roomy.yaml --workload workload.yaml",
        "review.json, check roomy.yaml --apply larger.yaml --seeds 1..2",
        "ranking.json, compare roomy.yaml --seeds 1..2 --vary nodeGroups[0].size=1,3"
    })
    void todaysOutputHasEveryStoredFieldWithItsType(String file, String command) throws IOException {
        JsonNode stored = JSON.readTree(stored(file));
        JsonNode today = towtank(command);

        assertThat(typesIn(today)).containsAllEntriesOf(typesIn(stored));
        assertThat(today.get("apiVersion")).isEqualTo(stored.get("apiVersion"));
        assertThat(today.get("kind")).isEqualTo(stored.get("kind"));
        assertThat(today.path("checks").findValuesAsText("status"))
                .isEqualTo(stored.path("checks").findValuesAsText("status"));
    }

    private static Map<String, Set<String>> typesIn(JsonNode output) {
        Map<String, Set<String>> types = new TreeMap<>();
        collect("", output, types);
        return types;
    }

    private static void collect(String path, JsonNode value, Map<String, Set<String>> types) {
        types.computeIfAbsent(path, same -> new TreeSet<>())
                .add(value.isIntegralNumber() ? "INTEGER" : value.getNodeType().name());
        if (value.isArray()) {
            value.forEach(item -> collect(path + "[]", item, types));
        } else if (!path.matches(OPAQUE)) {
            for (var field : value.properties()) {
                collect(path + "." + (path.matches(MAPS) ? "*" : field.getKey()), field.getValue(), types);
            }
        }
    }

    @Test
    void storedShardsMergeIntoTheStoredWhole() throws IOException {
        assertHasAllOf(towtank("explore --merge shard-0.json shard-1.json"), JSON.readTree(stored("exploration.json")));
    }

    @ParameterizedTest
    @CsvSource({"exploration.json", "shard-0.json", "shard-1.json"})
    void aStoredExplorationLoadsWhole(String file) throws IOException {
        assertHasAllOf(JSON.readTree(Exploration.fromJson(stored(file), file).toJson()), JSON.readTree(stored(file)));
    }

    /** Compares the values of the stored fields, and lets later fields pass. */
    private static void assertHasAllOf(JsonNode today, JsonNode stored) {
        if (stored.isObject()) {
            stored.properties().forEach(field -> assertHasAllOf(today.path(field.getKey()), field.getValue()));
        } else if (stored.isArray()) {
            assertThat(today).hasSameSizeAs(stored);
            for (int i = 0; i < stored.size(); i++) {
                assertHasAllOf(today.get(i), stored.get(i));
            }
        } else {
            assertThat(today).isEqualTo(stored);
        }
    }

    @Test
    void anExplorationOfALaterVersionIsNamedAsSuch() throws IOException {
        String later = stored("shard-0.json").replace("towtank/v1", "towtank/v2");

        assertThatThrownBy(() -> Exploration.fromJson(later, "shard")).hasMessageContaining("needs a later release");
    }

    @Test
    void theObjectsOfTheStoredResultLoadAsACluster() throws IOException {
        JsonNode objects = JSON.readTree(stored("result.json")).get("objects");
        String list = JSON.createObjectNode()
                .put("apiVersion", "v1")
                .put("kind", "List")
                .set("items", objects)
                .toString();

        assertThat(Scenario.parse(list).play().simulation().server().list(Kind.POD))
                .extracting(pod -> pod.name().replaceAll("-.*", "") + " " + pod.phase())
                .containsExactlyInAnyOrder("urgent Running", "web Running", "web Pending");
    }

    @Test
    void aStoredShardDoesNotMergeWithOneOfToday() throws IOException {
        List<Exploration> shards = List.of(
                Exploration.fromJson(stored("shard-0.json"), "old"),
                Exploration.fromJson(
                        towtank("explore subject.yaml --seeds 1..4 --shard 1/2").toString(), "new"));

        assertThatThrownBy(() -> Exploration.merge(shards))
                .hasMessageContaining("different releases of Towtank, 1.0.0 and " + Version.CURRENT);
    }

    @Test
    void shardsNameTheReleaseThatIsBuilt() throws IOException {
        assertThat(Files.readString(Path.of("../pom.xml"))).contains("\n  <version>" + Version.CURRENT + "</version>");
    }
}
