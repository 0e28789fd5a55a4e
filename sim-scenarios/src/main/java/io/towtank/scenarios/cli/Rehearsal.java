package io.towtank.scenarios.cli;

import io.towtank.core.manifest.reader.Json;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.support.Packaged;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Runs the command in its usual ways and discards the output, so that the launcher can archive the loaded classes. */
final class Rehearsal {
    private static final Duration LONGEST = Duration.ofMinutes(30);

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Towtank.tuneStartUp();
        Terminal.ofProcess();
        for (String name : Scenario.bundledNames()) {
            if (Scenario.bundled(name).duration().orElse(LONGEST).compareTo(LONGEST) <= 0) {
                run("", "run", name);
            }
        }
        runCommands();
    }

    /** Returns the exit statuses. */
    static List<Integer> runCommands() throws IOException {
        Path file = Files.createTempFile("towtank", ".yaml");
        try {
            String cluster = Files.writeString(file, Packaged.text(Rehearsal.class, "placements.yaml"))
                    .toString();
            String chart = Packaged.text(Rehearsal.class, "chart.yaml");
            String json = Scenario.load(file).documents().stream()
                    .map(document -> Json.text(document.content()))
                    .collect(Collectors.joining("\n"));
            return List.of(
                    run(json, "run", "-", "--explain", "--timings", "-o", "json"),
                    run("", "run", cluster, "--explain"),
                    run("", "why", cluster, "pod/urgent"),
                    run("", "explore", cluster, "--seeds", "1..2"),
                    run(chart, "check", cluster, "--apply", "-"),
                    run(chart, "check", cluster, "--apply", "-", "-o", "markdown"),
                    run("", "survive", cluster, "--lose", "zone"),
                    run("", "--help"));
        } finally {
            Files.delete(file);
        }
    }

    private static int run(String input, String... args) {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        ByteArrayInputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
        return Towtank.run(new Terminal(in, nowhere, nowhere, Style.PLAIN, false), args);
    }
}
