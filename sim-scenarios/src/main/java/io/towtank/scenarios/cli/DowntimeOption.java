package io.towtank.scenarios.cli;

import java.time.Duration;
import picocli.CommandLine.Option;

/** The option of the commands that take any downtime for a failure. */
final class DowntimeOption {
    private static final String NAME = "--allow-downtime";

    @Option(
            names = NAME,
            paramLabel = "DURATION",
            description = "How long a workload may have no serving pod (default: 0s).")
    String text = "0s";

    Duration allowed() {
        return OptionValues.duration(NAME, text);
    }
}
