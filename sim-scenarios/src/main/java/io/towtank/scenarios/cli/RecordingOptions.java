package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The files that a run is written to. */
final class RecordingOptions {
    @Option(names = "--report", paramLabel = "OUT.html", description = "Write the run as one self-contained page.")
    @Nullable
    Path report;

    @Option(names = "--trace", paramLabel = "OUT.json", description = "Write a Chrome trace, for Perfetto.")
    @Nullable
    Path trace;

    @Option(names = "--metrics", paramLabel = "OUT.csv", description = "Write pods, requests and usage through time.")
    @Nullable
    Path metrics;

    boolean areWanted() {
        return !outputs().isEmpty();
    }

    private List<Path> outputs() {
        return Stream.of(report, trace, metrics).filter(Objects::nonNull).toList();
    }

    void checkCount(int files) {
        if (areWanted() && files > 1) {
            throw new BadInputException("--report, --trace and --metrics take one FILE, but there are " + files);
        }
    }

    /** Refuses, before anything is played, what could not be written or would overwrite something of this run's. */
    void check(Scenario scenario) throws IOException {
        Set<Path> taken = new HashSet<>();
        for (Path output : outputs()) {
            if (!taken.add(
                    new OutputFile(output, scenario).path().toAbsolutePath().normalize())) {
                throw new BadInputException(Position.of(output.toString()), "is named for two outputs");
            }
        }
    }

    void write(Recording recording, Result result) throws IOException {
        if (report != null) {
            recording.writeHtml(result, report);
        }
        if (trace != null) {
            recording.writeTrace(result, trace);
        }
        if (metrics != null) {
            recording.writeMetrics(result, metrics);
        }
    }
}
