package io.towtank.scenarios.cli;

import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.support.OutputKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The page of a command whose answer spans several runs. */
final class ReportOption {
    @Option(names = "--report", paramLabel = "OUT.html", description = "Write the answer as one self-contained page.")
    @Nullable
    Path file;

    /** Refuses, before anything is played, what could not be written or would overwrite an input. */
    void claim(Supplier<OutputFiles> files) throws IOException {
        if (file != null) {
            files.get().claim(file, OutputKind.REPORT);
        }
    }

    void write(Answer answer) throws IOException {
        if (file != null) {
            answer.writeHtml(file);
        }
    }
}
