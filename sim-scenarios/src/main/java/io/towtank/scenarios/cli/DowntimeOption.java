package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Position;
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
        try {
            return Duration.ofNanos(Durations.parse(text));
        } catch (BadInputException problem) {
            throw problem.at(Position.of(NAME));
        }
    }
}
