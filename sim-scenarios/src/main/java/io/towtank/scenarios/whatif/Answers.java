package io.towtank.scenarios.whatif;

import io.towtank.core.model.Fields;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts that the reports of {@code survive} and {@code capacity} share. */
final class Answers {
    static final int MOST_ROWS = 30;

    private Answers() {}

    /** The first fields of the JSON, which say what was asked about. */
    static Fields head(String kind, Scenario cluster, long seed) {
        return Fields.of("apiVersion", "towtank/v1", "kind", kind)
                .with("file", cluster.file())
                .with("scenario", cluster.name())
                .with("seed", seed);
    }

    /** The warnings, and then the gaps that affect the answer. */
    static String caveats(List<String> warnings, List<ListedGap> gaps, Style style, boolean everything) {
        String lines = warnings.stream()
                .filter(GapReport.isBesides(gaps))
                .map(warning -> style.warning("warning: " + warning) + "\n")
                .collect(Collectors.joining());
        return Stream.of(lines, GapReport.text(gaps, style, everything))
                .filter(part -> !part.isEmpty())
                .map(part -> "\n" + part)
                .collect(Collectors.joining());
    }

    static Fields verdict(Conclusion conclusion, List<ListedGap> gaps) {
        return Fields.of(
                "verdict", conclusion.toString(), "passed", conclusion.isClear(), "gaps", GapReport.json(gaps));
    }
}
