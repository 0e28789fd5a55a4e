package io.towtank.scenarios.cli;

import picocli.CommandLine.Option;

/** The choice between text for people and JSON for programs. */
final class OutputOptions {
    enum Format {
        TEXT,
        JSON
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
