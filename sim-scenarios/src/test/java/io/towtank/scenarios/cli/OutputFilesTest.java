package io.towtank.scenarios.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.contentOf;

import io.towtank.core.manifest.reader.Json;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.support.OutputKind;
import io.towtank.scenarios.support.WholeFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFilesTest {
    private static final String METRICS = "scenario,seed,node,metric,seconds,value\r\ns,1,,nodes,0,0\r\n";
    private static final String FAILS = "steps: [{at: 1s, expect: {nodes: {}, count: 7}}]";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    @BeforeEach
    void writeInputs() throws IOException {
        write("s.yaml", Samples.text(FAILS));
        write("trace.yaml", Samples.text("arrivals: [{csv: t.csv, at: '${seconds}s'}]"));
        write("nodes.yaml", Samples.text("nodes: [{csv: t.csv, allocatable: {cpu: '${seed}', memory: 1Gi}}]"));
        write("t.csv", METRICS);
        write("other.csv", "name,cpu\na,1\n");
        write("web.json", "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"metadata\": {\"name\": \"a\"}}");
        write("notes.txt", "remember");
        Files.createDirectory(folder.resolve("kept"));
        write("kept/empty.yaml", "# Nothing yet.\n");
        write("kept/map.yaml", OutputKind.SHRUNK_HEADING + "\n" + Samples.WEB);
        write("small.yaml", OutputKind.SHRUNK_HEADING + "\n" + Samples.text(FAILS));
        write("two.config", "current-context: towtank\nclusters:\n- server: a\n- server: b\n");
        Files.createSymbolicLink(folder.resolve("link.csv"), Path.of("t.csv"));
        Files.createLink(folder.resolve("hard.csv"), folder.resolve("t.csv"));
        Files.createSymbolicLink(folder.resolve("dangling"), Path.of("new"));
        Files.createSymbolicLink(folder.resolve("here"), Path.of("."));
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** A leading + stands for the temporary folder. */
    private int towtank(String line) {
        String[] words = Stream.of(line.split(" ", -1))
                .map(word -> word.startsWith("+") ? folder + "/" + word.substring(1) : word)
                .toArray(String[]::new);
        PrintStream errors = new PrintStream(out, true, UTF_8);
        return Towtank.run(new Terminal(InputStream.nullInputStream(), out, errors, Style.PLAIN, false), words);
    }

    private Map<Path, String> contents() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .collect(Collectors.toMap(file -> file, file -> contentOf(file.toFile(), UTF_8)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "run +trace.yaml --metrics +t.csv, is an input",
        "run +nodes.yaml --metrics +t.csv, is an input",
        "run +trace.yaml --metrics +link.csv, is an input",
        "run +trace.yaml --metrics +hard.csv, is an input",
        "explore +s.yaml --with +kept --shrink +kept/map.yaml, is an input",
        "explore +small.yaml --shrink +here/small.yaml, is an input",
        "serve +s.yaml --with +kept --kubeconfig +kept/empty.yaml, is an input",
        "run --report +s.yaml +web.json, is not a report",
        "run --trace +web.json +s.yaml, is not a trace",
        "run +s.yaml --metrics +other.csv, is not a table of metrics",
        "run +s.yaml --report +t.csv, is not a report",
        "run +s.yaml --report +notes.txt, is not a report",
        "explore --shrink +trace.yaml +s.yaml, is not a shrunk scenario",
        "serve +s.yaml --kubeconfig +two.config, is not a kubeconfig",
        "run +s.yaml --report +new --trace +here/new, two outputs",
        "run +s.yaml --report +new --trace +dangling, two outputs"
    })
    void nothingIsLost(String line, String complaint) throws IOException {
        Map<Path, String> before = contents();

        assertThat(towtank(line)).isEqualTo(Exit.BAD_INPUT);

        assertThat(out.toString(UTF_8)).contains(complaint).hasLineCount(1);
        assertThat(contents()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "run --report, rw-------",
        "run --trace, rw-r-----",
        "run --metrics, rw-rw-rw-",
        "explore --seeds 1..2 --shrink, rw-------"
    })
    void anEarlierOutputIsReplacedAndKeepsItsMode(String command, String mode) throws IOException {
        Path output = folder.resolve("new");
        assertThat(towtank(command + " +dangling +s.yaml")).isEqualTo(Exit.FAILED);
        String first = Files.readString(output);
        write("new", first + "stale");
        Files.setPosixFilePermissions(output, PosixFilePermissions.fromString(mode));

        assertThat(towtank(command + " +dangling +s.yaml")).isEqualTo(Exit.FAILED);

        assertThat(output).content(UTF_8).isEqualTo(first);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(output)))
                .isEqualTo(mode);
        assertThat(folder.resolve("dangling")).isSymbolicLink();
    }

    @Test
    void aRecordingLosesNothingEither() throws IOException {
        Map<Path, String> before = contents();
        Play play = Scenario.load(folder.resolve("trace.yaml")).start(1);
        Recording recording = Recording.of(play);
        Result result = play.finish();

        assertThatThrownBy(() -> recording.writeMetrics(result, folder.resolve("t.csv")))
                .isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> recording.writeTrace(result, folder.resolve("web.json")))
                .isInstanceOf(FileAlreadyExistsException.class);
        assertThat(contents()).isEqualTo(before);
    }

    /** Begins to write a file, says so, and waits to be stopped. */
    static final class SlowWriter {
        private SlowWriter() {}

        public static void main(String[] args) throws IOException {
            new WholeFile(Path.of(args[0]), OutputKind.METRICS, List.of()).write(file -> {
                System.out.println("writing");
                while (!Thread.interrupted()) {
                    LockSupport.park();
                }
            });
        }
    }

    @Test
    void aSignalLeavesTheOldFileAndNoDraft() throws Exception {
        Map<Path, String> before = contents();
        Process writer = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SlowWriter.class.getName(),
                        folder.resolve("t.csv").toString())
                .start();
        try {
            assertThat(writer.inputReader(UTF_8).readLine()).isEqualTo("writing");
            assertThat(contents()).hasSize(before.size() + 1);
        } finally {
            writer.destroy();
        }
        writer.waitFor();

        assertThat(contents()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "run +c.yaml --report +o.html --trace +o.json --metrics +o.csv -o json",
        "run +c.yaml --all",
        "explore +c.yaml --seeds 1..2 --shrink +o.yaml -o json",
        "why +c.yaml node/pool-1 -o json",
        "survive +c.yaml --lose node -o json"
    })
    void noOutputHoldsAControlRaw(String line) throws IOException {
        String controls = "\\u009b\\u202e\\u200f\\u2066\\u007f\\ufeff\\U000e0041";
        write("c.yaml", """
                apiVersion: towtank/v1
                kind: Scenario
                metadata: {name: "a%1$s"}
                spec:
                  description: "%1$s"
                  nodeGroups: [{name: pool, size: 2}]
                  steps:
                  - {at: 1s, patch: {target: node/pool-1, merge: {metadata: {annotations: {"note": "%1$s"}}}}}
                  - {at: 2s, expect: {object: node/pool-1, path: metadata.annotations.note, equals: "x%1$s"}}
                """.formatted(controls));

        assertThat(towtank(line)).as(() -> out.toString(UTF_8)).isLessThan(Exit.BAD_INPUT);

        assertThat(out.toString(UTF_8) + contents().values()).doesNotContainPattern("[\\x7f-\\x9f\\p{Cf}]");
    }

    @Test
    void escapedJsonReadsBackAsItWas() {
        String text = "é😀" + new String(new int[] {0x9b, 0x202e, 0xe0041}, 0, 3);

        assertThat(Json.text(text)).isEqualTo("\"é😀\\u009b\\u202e\\udb40\\udc41\"");
        assertThat(Json.parseValue(Json.text(text), "text")).isEqualTo(text);
    }
}
