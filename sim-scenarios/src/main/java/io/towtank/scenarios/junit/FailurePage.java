package io.towtank.scenarios.junit;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Supplier;

/** Writes a failed test's HTML report into the build tool's output folder. */
final class FailurePage {
    /** Names another folder for the pages. */
    static final String PROPERTY = "towtank.reports";

    private static final int LONGEST_NAME = 120;

    private FailurePage() {}

    /**
     * Writes the page, and returns the line that names it. A page that cannot be made must not hide the failure.
     *
     * @param identity tells apart tests of the same name
     * @param failure what the test said, unless it was a check of the scenario that failed
     */
    static String write(
            String name,
            String identity,
            Recording recording,
            Supplier<Result> outcome,
            Conclusion conclusion,
            String failure) {
        try {
            Result result = outcome.get();
            String plain = name.replaceAll("[^\\w.-]+", "-").replaceFirst("^[.-]+", "");
            Path file = folder().resolve(plain.substring(0, Math.min(plain.length(), LONGEST_NAME)) + "-seed-"
                    + result.seed() + "-" + HexFormat.of().toHexDigits(identity.hashCode()) + ".html");
            Files.createDirectories(folder());
            recording.writeHtml(result, conclusion, failure, file);
            return "Report: " + file.toUri();
        } catch (IOException | RuntimeException problem) {
            return "The report could not be written: " + problem;
        }
    }

    private static Path folder() {
        String usual = System.getProperty("org.gradle.test.worker") == null ? "target/towtank" : "build/towtank";
        return Path.of(System.getProperty(PROPERTY, usual)).toAbsolutePath();
    }
}
