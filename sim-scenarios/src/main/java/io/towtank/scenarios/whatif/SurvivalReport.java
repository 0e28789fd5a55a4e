package io.towtank.scenarios.whatif;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.report.format.Table;
import io.towtank.scenarios.steps.Stage;
import io.towtank.scenarios.whatif.Survival.Impact;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code towtank survive} prints. */
final class SurvivalReport {
    private static final Comparator<Row> WORST_FIRST = Comparator.<Row, Boolean>comparing(
                    row -> row.impact().survivedInModel())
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
        Set<String> neverRan = new HashSet<>();
        for (Loss loss : survival.losses()) {
            for (Impact impact : loss.workloads()) {
                boolean downBeforeLoss = impact.wasDown();
                if (!downBeforeLoss || neverRan.add(impact.name())) {
                    rows.add(new Row(downBeforeLoss ? "any" : loss.lost(), impact));
                }
            }
        }
        rows.sort(WORST_FIRST);
        int shown = everything ? rows.size() : Math.min(rows.size(), Answers.MOST_ROWS);
        Map<String, Integer> reasons = new LinkedHashMap<>();
        Table table = new Table().row("LOST", "WORKLOAD", "READY", "LOWEST", "AFTER", "DOWN", "RECOVERED");
        for (Row row : rows.subList(0, shown)) {
            Impact impact = row.impact();
            String outcome = recovery(impact)
                    + impact.why()
                            .map(why -> " [" + reasons.computeIfAbsent(why, absent -> reasons.size() + 1) + "]")
                            .orElse("");
            boolean staysDown =
                    impact.readyAfter() == 0 && impact.recoveredAfter().isEmpty();
            table.row(
                    impact.survivedInModel() ? line -> line : style::bad,
                    List.of(
                            row.lost(),
                            impact.name(),
                            Integer.toString(impact.readyBefore()),
                            Integer.toString(impact.readyLowest()),
                            Integer.toString(impact.readyAfter()),
                            staysDown ? "for good" : rounded(impact.downtime()),
                            outcome));
        }
        StringBuilder text = new StringBuilder(rows.isEmpty() ? "No loss touches a workload.\n" : table.toString());
        text.append(style.hiddenRows(rows.size() - shown, "rows"));
        text.append(reasons.isEmpty() ? "" : "\n");
        reasons.forEach((why, number) ->
                text.append(Style.safe("[" + number + "] " + why)).append('\n'));
        text.append(failedChecks(survival, everything, style));
        if (survival.isAtPeak()) {
            text.append("\nEach loss strikes at " + rounded(survival.at()) + ", when requests are highest.\n");
        }
        return text + Answers.caveats(survival.warnings(), survival.gaps(), style, everything) + "\n"
                + verdict(survival, style) + "\n";
    }

    private static String recovery(Impact impact) {
        boolean keptItsPods = impact.readyBefore() > 0
                && impact.downtime().isZero()
                && Math.min(impact.readyLowest(), impact.readyAfter()) >= impact.readyBefore();
        return keptItsPods
                ? "kept its pods"
                : impact.recoveredAfter().map(took -> "after " + rounded(took)).orElse("never");
    }

    static Summary summary(Survival survival, Fields head) {
        Conclusion conclusion = survival.conclusion();
        return Summary.of(
                "survive " + head.get("scenario") + ", seed " + head.get("seed"),
                conclusion,
                conclusion == Conclusion.INCONCLUSIVE ? GapReport.headline(survival.gaps()) : count(survival) + ".",
                survival.losses().stream().map(loss -> item(loss, conclusion)).toList(),
                GapReport.notes(survival.warnings(), survival.gaps()),
                survival.gaps());
    }

    private static Summary.Item item(Loss loss, Conclusion ofAll) {
        String text = Stream.concat(
                        failuresOf(loss),
                        loss.workloads().stream()
                                .filter(impact -> !impact.survivedInModel())
                                .map(Impact::toString))
                .collect(Collectors.joining("\n"));
        Conclusion own = ofAll == Conclusion.UNCHECKED ? ofAll : loss.conclusion();
        return new Summary.Item(loss.lost(), own, text.isEmpty() ? "survived, as far as it is modelled" : text, "");
    }

    /** A line for each failure that is no workload's. */
    private static Stream<String> failuresOf(Loss loss) {
        return Stream.concat(
                loss.blockedBy().map(why -> "the upgrade stops at " + why).stream(),
                loss.failures().stream().map(Verdict::toString));
    }

    private static String count(Survival survival) {
        return survival.losses().stream().filter(Loss::survivedInModel).count() + " of "
                + survival.losses().size() + " losses survived";
    }

    private static String rounded(Duration span) {
        return Durations.format(Times.truncate(span.toNanos() + Times.SECOND / 2));
    }

    /** Each failure once, with the losses that have it. */
    private static String failedChecks(Survival survival, boolean everything, Style style) {
        Map<String, List<String>> lossesByFailure = new LinkedHashMap<>();
        for (Loss loss : survival.losses()) {
            failuresOf(loss)
                    .forEach(failure -> lossesByFailure
                            .computeIfAbsent(failure, absent -> new ArrayList<>())
                            .add(loss.lost()));
        }
        StringBuilder text = new StringBuilder(lossesByFailure.isEmpty() ? "" : "\n");
        lossesByFailure.entrySet().stream()
                .limit(everything ? Long.MAX_VALUE : Answers.MOST_ROWS)
                .forEach(each -> text.append(
                                style.bad(Style.safe(Stage.listed(each.getValue()) + ": " + each.getKey())))
                        .append('\n'));
        return text + style.hiddenRows(everything ? 0 : lossesByFailure.size() - Answers.MOST_ROWS, "failures");
    }

    private static String verdict(Survival survival, Style style) {
        String count = count(survival);
        if (survival.conclusion() == Conclusion.INCONCLUSIVE) {
            return GapReport.inconclusive(survival.gaps(), "this; as far as it is modelled, " + count, style);
        }
        if (survival.conclusion() == Conclusion.UNCHECKED) {
            return style.bold("UNCHECKED: no workload could move, so there was nothing to survive; " + count);
        }
        return survival.survived() ? style.good("SURVIVED: " + count) : style.bad("NOT SURVIVED: " + count);
    }

    /** One JSON object, without a line break. Times are seconds. */
    static String json(Survival survival, Fields head) {
        return Json.text(Fields.builder()
                .putAll(head)
                .putAll(Answers.verdict(survival.conclusion(), survival.gaps()))
                .put("survived", survival.survived())
                .put("at", seconds(survival.at()))
                .put(
                        "losses",
                        survival.losses().stream().map(SurvivalReport::fields).toList())
                .put("warnings", survival.warnings())
                .build());
    }

    private static double seconds(Duration span) {
        return span.toMillis() / 1000.0;
    }

    private static Fields fields(Loss loss) {
        return Fields.builder()
                .put("lost", loss.lost())
                .put("verdict", loss.conclusion().toString())
                .put("survived", loss.survived())
                .put("nodes", loss.nodes())
                .put("failures", loss.failures().stream().map(Verdict::toString).toList())
                .put("blockedBy", Objects.requireNonNullElse(loss.blockedBy().orElse(null), Fields.NULL))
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
                .put("verdict", impact.conclusion().toString())
                .put("survived", impact.survived())
                .put("readyBefore", impact.readyBefore())
                .put("readyLowest", impact.readyLowest())
                .put("readyAfter", impact.readyAfter())
                .put("downSeconds", seconds(impact.downtime()))
                .put("recoveredAfter", took == null ? Fields.NULL : (Object) seconds(took))
                .put("why", Objects.requireNonNullElse(impact.why().orElse(null), Fields.NULL))
                .build();
    }
}
