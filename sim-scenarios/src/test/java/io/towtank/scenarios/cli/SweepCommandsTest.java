package io.towtank.scenarios.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepCommandsTest {
    private static final String RACE = "max-pods-static-pod-race";
    private static final String EXPLORE = "explore " + RACE + " --invariant no-rejections --seeds 1..8";
    private static final Path ROOT = Path.of(Files.isDirectory(Path.of("docs")) ? "" : "..");

    @TempDir
    Path folder;

    /** In the arguments, DIR stands for the temporary folder. */
    private Output towtank(String line, String input) {
        return Output.of(line, word -> word.replace("DIR", folder.toString()), input);
    }

    private Output towtank(String line) {
        return towtank(line, "");
    }

    @Test
    void theCommandThatItPrintsReplaysTheFailure() {
        Output found = towtank(EXPLORE + " --hunt -o json");
        Fields json = Json.parse(found.out(), "out");

        Output replayed = towtank(json.string("replay", "").substring("towtank ".length()) + " -o json");

        assertThat(found.status()).isEqualTo(replayed.status()).isEqualTo(1);
        assertThat(json.string("kind")).isEqualTo("Exploration");
        assertThat(Json.parse(replayed.out(), "out").strings("failures"))
                .contains(json.objects("failed").get(0).string("failure"));
        assertThat(Json.parse(replayed.out(), "out").has("holds")).isTrue();
    }

    @Test
    void mergesShardsFromFilesAndFromAPipe() throws IOException {
        List<String> shards = Stream.of(0, 1, 2, 3)
                .map(i -> towtank(EXPLORE + " -o json --shard " + i + "/4").out())
                .toList();
        // PowerShell's > writes UTF-16.
        Files.writeString(folder.resolve("a.json"), "\uFEFF" + shards.get(2), StandardCharsets.UTF_16LE);
        String piped = shards.get(3) + shards.get(0) + shards.get(1);

        assertThat(towtank("explore --merge DIR/a.json - -o json", piped)).isEqualTo(towtank(EXPLORE + " -o json"));
        assertThat(towtank("explore --merge - DIR/a.json", piped)).isEqualTo(towtank(EXPLORE));
        assertThat(towtank("explore --merge -", piped + "Killed\n").err()).startsWith("-:4:1: ");
    }

    @Test
    void writesAShrunkFileThatFailsButNeverOverItsSource() throws IOException {
        Output found = towtank(EXPLORE + " --shrink DIR/small.yaml -o json");
        String small = Files.readString(folder.resolve("small.yaml"));

        assertThat(found.out()).hasLineCount(1);
        assertThat(found.err()).contains("objects 6 to 4", "Replay: towtank run ");
        assertThat(towtank("run DIR/small.yaml").status()).isEqualTo(1);
        assertThat(towtank("explore DIR/small.yaml --shrink DIR/./small.yaml").err())
                .contains("would be lost");
        assertThat(towtank("explore " + RACE + " --seeds 1..2 --shrink DIR/small.yaml")
                        .out())
                .contains("nothing was shrunk");
        assertThat(folder.resolve("small.yaml")).hasContent(small);
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"explore DIR/a.yaml", "compare DIR/a.yaml DIR/a.yaml"})
    void allListsTheWarningsBeyondTheTenth(String command) throws IOException {
        String behaviours = IntStream.rangeClosed(1, 12)
                .mapToObj(i -> "{selector: app=absent-" + i + "}")
                .collect(Collectors.joining(", "));
        Files.writeString(
                folder.resolve("a.yaml"),
                "{apiVersion: towtank/v1, kind: Scenario, spec: {behaviours: [" + behaviours + "]}}");

        assertThat(towtank(command + " --seeds 1..1").out()).contains("... and 2 more warnings");
        assertThat(towtank(command + " --seeds 1..1 --all").out())
                .contains(IntStream.rangeClosed(1, 12)
                        .mapToObj(i -> "absent-" + i + "}")
                        .toList())
                .doesNotContain("more warnings");
    }

    @Test
    void oneSeedGivesNoIntervals() {
        Output compared = towtank("compare " + RACE + " " + RACE + " --seeds 3..3 -o json");

        assertThat(compared.status()).isZero();
        assertThat(compared.out())
                .contains("\"differences\":{\"pendingMedian\":{\"mean\":0.0,\"low\":null,\"high\":null}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        explore RACE --seeds 9..1             | end before they start
        explore RACE --seeds many             | not a range of seeds
        explore RACE --seeds 1..99999999999   | more than the limit
        explore RACE --shard 4/4              | shards count from 0
        explore RACE --shard 1                | not a shard
        explore RACE --threads 0              | must be 1 to
        explore RACE RACE                     | takes one FILE
        explore RACE --shrink DIR/no/a.yaml   | there is no such folder
        explore RACE --shrink DIR             | not a plain file
        explore --merge DIR/none.json         | cannot be read
        explore --merge -                     | is empty
        explore --merge - --hunt              | takes no --hunt
        compare RACE                          | FILE
        compare RACE nowhere.yaml             | no such file
        """)
    void refusesBadInput(String line, String cause) {
        Output refused = towtank(line.replace("RACE", RACE));

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).contains(cause).doesNotContain("Exception");
    }

    @Test
    void theJobHasAPodForEachShard() {
        Path manifest = ROOT.resolve("sim-scenarios/sweep/job.yaml");
        Fields spec = Manifests.read(manifest).get(0).content().object("spec");
        int shards = spec.integer("completions", 0);

        assertThat(Json.text(spec)).contains("$JOB_COMPLETION_INDEX/" + shards);
        assertThat(Scenario.load(manifest).play().simulation().pods()).hasSize(shards);
    }
}
