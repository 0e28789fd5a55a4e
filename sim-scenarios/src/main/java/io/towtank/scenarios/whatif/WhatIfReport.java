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

/** What {@code towtank survive} and {@code towtank capacity} print. */
final class WhatIfReport {
    private static final int MOST_ROWS = 30;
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

    private WhatIfReport() {}

    /** A table with the worst first, each reason once below it, the warnings and the verdict. */
    static String text(Survival survival, TextOption... options) {
        Style style = Style.of(options);
        boolean everything = List.of(options).contains(TextOption.ALL);
        List<Row> rows = new ArrayList<>();
        survival.losses().forEach(loss -> loss.workloads().forEach(impact -> rows.add(new Row(loss.lost(), impact))));
        rows.sort(WORST_FIRST);
        int shown = everything ? rows.size() : Math.min(rows.size(), MOST_ROWS);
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
        return text + warnings(survival.warnings(), style) + "\n" + verdict(survival, style) + "\n";
    }

    private static String verdict(Survival survival, Style style) {
        int all = survival.losses().size();
        long fatal = survival.losses().stream().filter(loss -> !loss.survived()).count();
        return fatal == 0
                ? style.good("SURVIVED: " + all + " of " + all + " losses")
                : style.bad("NOT SURVIVED: " + fatal + " of " + all + " losses");
    }

    /** The nodes that take the most, what stops the next pod, the warnings and the count. */
    static String text(Capacity capacity, TextOption... options) {
        Style style = Style.of(options);
        boolean everything = List.of(options).contains(TextOption.ALL);
        Table table = new Table().row("NODE", "PODS");
        capacity.byNode().entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(everything ? Long.MAX_VALUE : MOST_ROWS)
                .forEach(node -> table.row(node.getKey(), node.getValue().toString()));
        int hidden = everything ? 0 : capacity.byNode().size() - MOST_ROWS;
        return style.bold(capacity.fits() + " more " + (capacity.fits() == 1 ? "pod" : "pods") + " of "
                        + capacity.workload() + (capacity.fits() == 1 ? " fits." : " fit."))
                + "\n" + Style.safe("The next: " + capacity.why()) + "\n"
                + (capacity.fits() == 0 ? "" : "\n" + table)
                + (hidden > 0 ? style.faint("... " + hidden + " more nodes; --all shows everything") + "\n" : "")
                + warnings(capacity.warnings(), style);
    }

    private static String warnings(List<String> warnings, Style style) {
        StringBuilder text = new StringBuilder(warnings.isEmpty() ? "" : "\n");
        warnings.forEach(
                warning -> text.append(style.warning("warning: " + warning)).append('\n'));
        return text.toString();
    }

    /** One JSON object, without a line break. Times are seconds. */
    static String json(Survival survival) {
        return Json.text(head("Survival")
                .put("survived", survival.survived())
                .put(
                        "losses",
                        survival.losses().stream().map(WhatIfReport::fields).toList())
                .put("warnings", survival.warnings())
                .build());
    }

    /** One JSON object, without a line break. */
    static String json(Capacity capacity) {
        List<Fields> nodes = new ArrayList<>();
        capacity.byNode().forEach((node, pods) -> nodes.add(Fields.of("name", node, "pods", pods)));
        return Json.text(head("Capacity")
                .put("workload", capacity.workload())
                .put("fits", capacity.fits())
                .put("why", capacity.why())
                .put("nodes", nodes)
                .put("warnings", capacity.warnings())
                .build());
    }

    private static Fields.Builder head(String kind) {
        return Fields.builder().put("apiVersion", "towtank/v1").put("kind", kind);
    }

    private static Fields fields(Loss loss) {
        return Fields.builder()
                .put("lost", loss.lost())
                .put("survived", loss.survived())
                .put("nodes", loss.nodes())
                .put("sameAs", Objects.requireNonNullElse(loss.sameAs().orElse(null), Fields.NULL))
                .put(
                        "workloads",
                        loss.workloads().stream().map(WhatIfReport::fields).toList())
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
