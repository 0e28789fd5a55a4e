package io.towtank.scenarios.whatif;

import io.towtank.core.internal.model.Durations;
import io.towtank.core.manifest.internal.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.report.internal.Style;
import io.towtank.scenarios.report.internal.Table;
import io.towtank.scenarios.whatif.Survival.Impact;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What {@code towtank survive} prints. */
final class SurvivalReport {
    private static final Comparator<Row> WORST_FIRST = Comparator.<Row, Boolean>comparing(
                    row -> row.impact().survived())
            .thenComparingDouble(row -> row.share(row.impact().readyAfter()))
            .thenComparingDouble(row -> row.share(row.impact().readyLowest()))
            .thenComparing(row -> row.impact().recoveredAfter().orElse(Duration.ZERO), Comparator.reverseOrder());

    private record Row(String lost, Impact impact) {
        double share(int ready) {
            return ready >= impact.readyBefore() ? 1 : (double) ready / impact.readyBefore();
        }
    }

    private SurvivalReport() {}

    /** A table with the worst first, each reason once below it, the warnings and the verdict. */
    static String text(Survival survival, TextOption... options) {
        Style style = Style.of(options);
        boolean everything = List.of(options).contains(TextOption.ALL);
        List<Row> rows = new ArrayList<>();
        survival.losses().forEach(loss -> loss.workloads().forEach(impact -> rows.add(new Row(loss.lost(), impact))));
        rows.sort(WORST_FIRST);
        int shown = everything ? rows.size() : Math.min(rows.size(), Answers.MOST_ROWS);
        Map<String, Integer> reasons = new LinkedHashMap<>();
        Table table = new Table().row("LOST", "WORKLOAD", "READY", "LOWEST", "AFTER", "RECOVERED");
        for (Row row : rows.subList(0, shown)) {
            Impact impact = row.impact();
            Duration took = impact.recoveredAfter().orElse(null);
            String outcome = took != null
                    ? "after " + Durations.format(Times.truncate(took.toNanos() + Times.SECOND / 2))
                    : "never [" + reasons.computeIfAbsent(impact.why().orElseThrow(), why -> reasons.size() + 1) + "]";
            table.row(
                    took == null ? style::bad : line -> line,
                    List.of(
                            row.lost(),
                            impact.name(),
                            Integer.toString(impact.readyBefore()),
                            Integer.toString(impact.readyLowest()),
                            Integer.toString(impact.readyAfter()),
                            outcome));
        }
        StringBuilder text = new StringBuilder(rows.isEmpty() ? "No loss touches a workload.\n" : table.toString());
        if (shown < rows.size()) {
            text.append(style.faint("... " + (rows.size() - shown) + " more rows; --all shows everything"))
                    .append('\n');
        }
        text.append(reasons.isEmpty() ? "" : "\n");
        reasons.forEach((why, number) ->
                text.append(Style.safe("[" + number + "] " + why)).append('\n'));
        return text + Answers.warnings(survival.warnings(), style) + "\n" + verdict(survival, style) + "\n";
    }

    private static String verdict(Survival survival, Style style) {
        int all = survival.losses().size();
        long fatal = survival.losses().stream().filter(loss -> !loss.survived()).count();
        return fatal == 0
                ? style.good("SURVIVED: " + all + " of " + all + " losses")
                : style.bad("NOT SURVIVED: " + fatal + " of " + all + " losses");
    }

    /** One JSON object, without a line break. Times are seconds. */
    static String json(Survival survival, Fields head) {
        return Json.text(Fields.builder()
                .putAll(head)
                .put("survived", survival.survived())
                .put(
                        "losses",
                        survival.losses().stream().map(SurvivalReport::fields).toList())
                .put("warnings", survival.warnings())
                .build());
    }

    private static Fields fields(Loss loss) {
        return Fields.builder()
                .put("lost", loss.lost())
                .put("survived", loss.survived())
                .put("nodes", loss.nodes())
                .put("sameAs", Objects.requireNonNullElse(loss.sameAs().orElse(null), Fields.NULL))
                .put(
                        "workloads",
                        loss.workloads().stream().map(SurvivalReport::fields).toList())
                .build();
    }

    private static Fields fields(Impact impact) {
        Duration took = impact.recoveredAfter().orElse(null);
        return Fields.builder()
                .put("name", impact.name())
                .put("survived", impact.survived())
                .put("readyBefore", impact.readyBefore())
                .put("readyLowest", impact.readyLowest())
                .put("readyAfter", impact.readyAfter())
                .put("recoveredAfter", took == null ? Fields.NULL : (Object) (took.toMillis() / 1000.0))
                .put("why", Objects.requireNonNullElse(impact.why().orElse(null), Fields.NULL))
                .build();
    }
}
