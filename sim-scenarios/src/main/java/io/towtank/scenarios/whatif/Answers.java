package io.towtank.scenarios.whatif;

import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.internal.Style;
import java.util.List;

/** What the reports of all questions have in common. */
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

    static String warnings(List<String> warnings, Style style) {
        StringBuilder text = new StringBuilder(warnings.isEmpty() ? "" : "\n");
        warnings.forEach(
                warning -> text.append(style.warning("warning: " + warning)).append('\n'));
        return text.toString();
    }
}
