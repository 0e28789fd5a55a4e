package io.towtank.scenarios.cli;

import java.util.Locale;
import picocli.CommandLine.Option;

/** The choice between text for people and JSON for programs. */
final class OutputOptions {
    enum Format {
        TEXT,
        JSON;

        /** As the help and the shell's completion offer it. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default), or json.")
    Format format = Format.TEXT;

    boolean isJson() {
        return format == Format.JSON;
    }
}
