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
import java.util.stream.Collectors;

/** Runs the command in its usual ways and discards the output, so that the launcher can archive the loaded classes. */
final class Rehearsal {
    private static final Duration LONGEST = Duration.ofMinutes(30);

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        Towtank.tuneStartUp();
        Terminal.ofProcess();
        for (String name : Scenario.bundledNames()) {
            Scenario scenario = Scenario.bundled(name);
            if (scenario.duration().orElse(LONGEST).compareTo(LONGEST) <= 0) {
                String json = scenario.documents().stream()
                        .map(document -> Json.text(document.content()))
                        .collect(Collectors.joining("\n"));
                run("", "run", name);
                run(json, "run", "-", "--explain", "--timings", "-o", "json");
            }
        }
        Path file = Files.createTempFile("towtank", ".yaml");
        try {
            Files.writeString(file, Packaged.text(Rehearsal.class, "placements.yaml"));
            run("", "run", file.toString(), "-o", "json");
        } finally {
            Files.delete(file);
        }
    }

    private static void run(String input, String... args) {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
        ByteArrayInputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
        Towtank.run(new Terminal(in, nowhere, nowhere, Style.PLAIN, false), args);
    }
}
