package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.internal.WholeFile;
import io.towtank.scenarios.report.Recording;
import java.io.IOException;
import java.nio.file.Files;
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

    /** Refuses, before anything is played, what could not be written or would overwrite something of this command's. */
    void check(List<String> files, List<String> with) throws IOException {
        if (areWanted() && files.size() > 1) {
            throw new BadInputException("--report, --trace and --metrics take one FILE, but there are " + files.size());
        }
        Set<Path> taken = new HashSet<>();
        for (Path output : outputs()) {
            WholeFile.check(output);
            Position place = Position.of(output.toString());
            if (!taken.add(output.toAbsolutePath().normalize())) {
                throw new BadInputException(place, "is named for two outputs");
            }
            for (String input : Stream.concat(files.stream(), with.stream()).toList()) {
                Path source = ScenarioOptions.path(input);
                if (Files.exists(output) && Files.exists(source) && Files.isSameFile(source, output)) {
                    throw new BadInputException(place, "is an input of this run, and would be overwritten");
                }
            }
        }
    }

    void write(Recording recording, Result result) throws IOException {
        if (report != null) {
            recording.writeReport(result, report);
        }
        if (trace != null) {
            recording.writeTrace(result, trace);
        }
        if (metrics != null) {
            recording.writeMetrics(result, metrics);
        }
    }
}
