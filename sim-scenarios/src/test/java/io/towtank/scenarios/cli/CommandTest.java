package io.towtank.scenarios.cli;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Setup;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.Style;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandTest {
    private static final String FAILING =
            text(POOL + "steps: [{at: 1m, expect: {pods: {selector: app=web}, count: 4}}]", WEB);

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private Terminal terminal(String input, Style style) {
        return new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                new PrintStream(err, true, UTF_8),
                style,
                style == Style.COLOUR);
    }

    private int towtank(String... args) {
        return Towtank.run(terminal("", Style.PLAIN), args);
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    private List<Fields> results() {
        return out.toString(UTF_8).lines().map(line -> Json.parse(line, "out")).toList();
    }

    @Test
    void aGapGivesStatus4UnlessAFileFailsOrTheGapIsAssumed() throws IOException {
        String unsure = file(
                "unsure.yaml",
                text(
                        POOL + "invariants: [max-pending=1m]",
                        "---\n{apiVersion: example.com/v1, kind: Db, metadata: {name: db}, spec: {replicas: 1}}"));

        assertThat(towtank("run", unsure)).isEqualTo(4);
        assertThat(out.toString(UTF_8))
                .contains("INCONCLUSIVE", "default/db/db", "--assume db/db")
                .doesNotContain("PASSED");
        assertThat(towtank("explore", unsure, "--seeds", "1..2")).isEqualTo(4);
        assertThat(towtank("run", unsure, file("failing.yaml", FAILING))).isEqualTo(1);
        assertThat(towtank("why", unsure, "node/pool-1")).isEqualTo(4);
        assertThat(towtank("survive", unsure)).isEqualTo(4);
        assertThat(towtank("run", unsure, "--assume", "db/db")).isZero();
    }

    @Test
    void aRunWithoutOptionsIsAsOneWhoseArgumentsAreParsed() throws IOException {
        String failing = file("failing.yaml", FAILING);

        assertThat(towtank("run", failing, "missing.yaml")).isEqualTo(2);
        String output = out.toString(UTF_8);
        String errors = err.toString(UTF_8);
        assertThat(towtank("run", "--", failing, "missing.yaml")).isEqualTo(2);

        assertThat(out.toString(UTF_8)).contains("FAILED").isEqualTo(output.repeat(2));
        assertThat(err.toString(UTF_8)).contains("missing.yaml").isEqualTo(errors.repeat(2));
    }

    @Test
    void theCommandsThatTheLauncherRehearsesGiveAnswers() throws IOException {
        assertThat(Rehearsal.runCommands()).isNotEmpty().doesNotContain(Exit.BAD_INPUT, Exit.FAULT);
    }

    @Test
    void givesALineOfJsonForEachFileAndTheHighestStatus() throws IOException {
        String good = file("good.yaml", text(POOL + "duration: 90s", WEB));
        String bad = file("bad.yaml", text("duraton: 1m"));

        assertThat(towtank(
                        "run",
                        good,
                        bad,
                        file("failing.yaml", FAILING),
                        "-o",
                        "json",
                        "--explain",
                        "--timings",
                        "--seed",
                        "9"))
                .isEqualTo(2);

        Fields first = results().get(0);
        assertThat(first.toMap())
                .containsEntry("kind", "Result")
                .containsEntry("file", good)
                .containsEntry("seed", 9L)
                .containsEntry("passed", true);
        assertThat(out.toString(UTF_8)).contains("\"endedAt\":90.0,");
        assertThat(first.objects("objects"))
                .filteredOn(object -> "Pod".equals(object.get("kind")))
                .hasSize(3);
        assertThat(first.objects("events"))
                .extracting(event -> event.get("source"))
                .contains("default-scheduler");
        assertThat(first.objects("decisions").get(0).object("scores").size()).isEqualTo(3);
        assertThat(results().get(1).keys()).containsExactly("file", "error");
        assertThat(results().get(2).strings("failures"))
                .singleElement()
                .asString()
                .contains("expected 4 pods", "found 3");
        assertThat(err.toString(UTF_8).lines())
                .hasSize(3)
                .anyMatch(line -> line.startsWith(bad + ":4:3: "))
                .anyMatch(line -> line.matches("timings: read [\\d.]+ s, simulate [\\d.]+ s, write [\\d.]+ s"));
    }

    @Test
    void aFailureShowsItsEvidenceAndHowToReplayIt() throws IOException {
        String file = file("it's.yaml", FAILING);
        String more = file("more.yaml", Samples.pod("p", ""));

        assertThat(towtank("run", file, "--with", more, "--seed", "4", "--top")).isEqualTo(1);

        assertThat(out.toString(UTF_8))
                .containsSubsequence(
                        "Scheduled",
                        "READY   STATUS    RESTARTS   AGE",
                        "CPU(cores)",
                        "expected  4 pods (app=web)",
                        "found     3, at 1m0s",
                        "events that led there",
                        "FAILED: 1 of 1 check failed")
                .containsPattern("pool-2 +500m +12% +1024Mi +6%")
                .endsWith("Replay: towtank run '" + file.replace("'", "'\\''") + "' --with " + more + " --seed 4\n")
                .doesNotContain("\033");
    }

    @Test
    void aLargeClusterFitsOnAScreen() throws IOException {
        towtank(
                "run",
                file(
                        "large.yaml",
                        text("nodeGroups: [{name: pool, size: 50}]", WEB.replace("replicas: 3", "replicas: 410"))));

        assertThat(out.toString(UTF_8)).contains("410 pods: 10 Pending, 400 Running");
        assertThat(out.toString(UTF_8).lines()).hasSizeLessThan(40);
    }

    @Test
    void aUsersTextHasNoPowerOverTheTerminal() {
        String input = text("description: \"é \\e[2J \\x9b\"");

        assertThat(Towtank.run(terminal(input, Style.COLOUR), "run", "-")).isZero();

        assertThat(out.toString(UTF_8)).contains("é \\u001b[2J \\u009b", "\033[1mUNCHECKED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        rnu x                                         | did you mean "run"
        run                                           | FILE
        run x --sed 1                                 | did you mean "--seed"
        run x -o yaml                                 | unknown format "yaml"; known: json, junit, markdown, text
        run x --seed one                              | --seed takes a whole number, not "one"
        serve x --kubeconfig k --speed fast           | --speed takes a number, not "fast"
        help run                                      | unknown command "help"
        pod-lifetime                                  | as in: towtank run pod-lifetime
        list a b                                      | one argument too many: "b"
        completion fish                               | known: bash, zsh
        run pending-without-schedule                  | did you mean "pending-without-scheduler"
        run -                                         | this is empty
        run pending-without-scheduler --with none     | none: there is no such file
        run pending-without-scheduler --plugins none  | none: no such file
        list none                                     | unknown bundled scenario
        """)
    void badUsageIsToldWithoutAStackTrace(String line, String cause) {
        assertThat(towtank(line.split(" ", -1))).isEqualTo(2);

        assertThat(out.size()).isZero();
        assertThat(err.toString(UTF_8)).contains(cause).doesNotContain("\tat ");
        assertThat(err.toString(UTF_8).lines()).hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void aReaderThatHasSeenEnoughIsNotRemarkedOn() {
        assertThat(terminal("", Style.PLAIN).printError(new IOException("Broken pipe")))
                .isEqualTo(3);
        assertThat(err.size()).isZero();

        assertThat(terminal("", Style.PLAIN).printError(new IOException("No space")))
                .isEqualTo(3);
        assertThat(err.toString(UTF_8)).contains("cannot write the output: No space");
    }

    @Test
    void printsTheSchema() {
        assertThat(towtank("schema")).isZero();

        assertThat(out.toString(UTF_8)).isEqualTo(Scenario.schema()).contains("\"nodeGroups\"");
    }

    @Test
    void listsTheBundledScenariosByName() {
        assertThat(towtank("list")).isZero();

        assertThat(out.toString(UTF_8).lines().map(line -> line.substring(0, line.indexOf(' '))))
                .containsExactlyElementsOf(Scenario.bundledNames())
                .contains("max-pods-static-pod-race");
    }

    /** Found only through the jar's list of services. */
    public static final class Faulty implements Component {
        @Override
        public String name() {
            return "faulty";
        }

        @Override
        public Actor install(Setup setup) {
            return context -> context.after(1, () -> {
                throw new IllegalStateException("out of order");
            });
        }
    }

    private int runWithPlugin(String className) throws IOException {
        Path jar = folder.resolve("plugins.jar");
        try (JarOutputStream entries = new JarOutputStream(Files.newOutputStream(jar))) {
            entries.putNextEntry(new JarEntry("META-INF/services/" + Extension.class.getName()));
            entries.write(className.getBytes(UTF_8));
        }
        return towtank("run", file("s.yaml", text(POOL, WEB)), "--plugins", jar.toString(), "-o", "json");
    }

    @Test
    void aPluginIsLoadedFromItsJarAndItsFaultIsStatusThree() throws IOException {
        assertThat(runWithPlugin(Faulty.class.getName())).isEqualTo(3);
        assertThat(results().get(0).string("error")).contains("out of order");
    }

    /** Found only through the jar's list of services. */
    public static final class Nowhere implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(PluginFactory.filter("Nowhere", (pod, node) -> false));
        }
    }

    @Test
    void aJarsSchedulerPluginRunsWithoutAConfiguration() throws IOException {
        assertThat(runWithPlugin(Nowhere.class.getName())).isZero();

        assertThat(results().get(0).objects("events"))
                .extracting(event -> event.get("reason"))
                .contains("FailedScheduling")
                .doesNotContain("Scheduled");
    }

    @Test
    void aPluginThatCannotBeLoadedIsBadInput() throws IOException {
        assertThat(runWithPlugin("org.example.Missing")).isEqualTo(2);
        assertThat(err.toString(UTF_8)).contains("plugins.jar: a plugin cannot be loaded", "org.example.Missing");
    }

    @Test
    void progressShowsOnATerminalAloneAndIsWipedAway() {
        for (Style style : Style.values()) {
            try (ProgressBar bar = new ProgressBar(terminal("", style), Duration.ZERO)) {
                bar.update(0.5, () -> "half");
            }
        }

        assertThat(err.toString(UTF_8)).isEqualTo("\r\033[K[" + "#".repeat(12) + " ".repeat(12) + "] half\r\033[K");
    }
}
