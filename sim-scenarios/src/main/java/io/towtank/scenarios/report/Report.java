package io.towtank.scenarios.report;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.JsonReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Summary;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A result as {@code towtank run} prints it. It shows the cluster as it is, so ask before the simulation is run on.
 *
 * <pre>{@code System.out.println(Report.of(scenario.play()));}</pre>
 */
public final class Report implements Answer {
    private final Result result;

    private Report(Result result) {
        this.result = result;
    }

    /** Nothing is worked out before it is asked for. */
    public static Report of(Result result) {
        return new Report(result);
    }

    /** The timeline, the pods, the warnings, each failure with its causes, and the verdict. */
    @Override
    public String toText(TextOption... options) {
        List<TextOption> asked = List.of(options);
        return new TextReport(result, Style.of(options))
                .render(asked.contains(TextOption.ALL), asked.contains(TextOption.TOP));
    }

    /**
     * A test's message for a check that failed: what was expected and found, what led there, and any replay command. For
     * one that is inconclusive, the gaps that bear on it.
     *
     * @throws IllegalArgumentException if it is neither, or is of another result
     */
    public String describe(Verdict failure) {
        if (failure.conclusion().isClear() || !result.verdicts().contains(failure)) {
            throw new IllegalArgumentException("this is no failure of that result: " + failure);
        }
        return failure.gaps().isEmpty()
                ? new TextReport(result, Style.PLAIN).failure(failure)
                : GapReport.forTest(failure.gaps(), "the check " + failure);
    }

    @Override
    public Conclusion conclusion() {
        return result.conclusion();
    }

    @Override
    public Summary summary() {
        long count = result.verdicts().stream()
                .filter(verdict -> verdict.conclusion() == conclusion())
                .count();
        String some = count + " of " + result.verdicts().size() + " checks";
        List<String> notes = new ArrayList<>(
                new AvailabilityText(result, Style.PLAIN).render(false).lines().toList());
        notes.addAll(GapReport.notes(result.warnings(), result.gaps()));
        return Summary.of(
                "run " + result.scenario().name() + ", seed " + result.seed(),
                conclusion(),
                switch (conclusion()) {
                    case FAILED -> some + " failed.";
                    case INCONCLUSIVE -> GapReport.headline(result.gaps());
                    case PASSED -> some + " held.";
                    case UNCHECKED -> "Nothing was checked.";
                },
                result.verdicts().stream()
                        .map(verdict -> new Summary.Item(
                                verdict.title(),
                                verdict.conclusion(),
                                verdict.toString(),
                                result.replayCommand().orElse("")))
                        .toList(),
                notes,
                result.gaps());
    }

    @Override
    public String toJson() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            writeJson(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(StandardCharsets.UTF_8).stripTrailing();
    }

    /** Streams {@link #toJson()} and a line break in UTF-8, as a large cluster needs. It leaves the stream open. */
    public void writeJson(OutputStream out) throws IOException {
        JsonReport.write(result, out);
    }

    @Override
    public String toString() {
        return toText();
    }
}
