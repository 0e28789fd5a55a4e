package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.support.OutputKind;
import java.io.IOException;
import java.nio.file.Path;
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
        return report != null || trace != null || metrics != null;
    }

    void checkCount(int files) {
        if (areWanted() && files > 1) {
            throw new BadInputException("--report, --trace and --metrics take one FILE, but there are " + files);
        }
    }

    /** Refuses, before anything is played, what could not be written or would overwrite something of this run's. */
    void claim(OutputFiles files) throws IOException {
        if (report != null) {
            files.claim(report, OutputKind.REPORT);
        }
        if (trace != null) {
            files.claim(trace, OutputKind.TRACE);
        }
        if (metrics != null) {
            files.claim(metrics, OutputKind.METRICS);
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
