package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.explore.Exploration.Failure;
import io.towtank.scenarios.explore.Exploration.Outcome;
import io.towtank.scenarios.explore.Exploration.Warning;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.report.format.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** An exploration for people. */
record ExplorationText(Exploration exploration, Style style, int mostRows) {
    private static final int MAX_ROWS = 10;

    ExplorationText(Exploration exploration, TextOption... options) {
        this(exploration, Style.of(options), mostRows(options));
    }

    static int mostRows(TextOption... options) {
        return List.of(options).contains(TextOption.ALL) ? Integer.MAX_VALUE : MAX_ROWS;
    }

    @Override
    public String toString() {
        SweepInput subject = exploration.subject;
        String heading = style.bold(subject.scenario()) + ", " + subject.extent();
        String warnings = warnings(exploration.warnings(), exploration.gaps(), "", style, mostRows);
        String gaps = GapReport.text(exploration.gaps(), style, mostRows > MAX_ROWS);
        return heading + "\n\n" + outcomes() + "\n" + (warnings.isEmpty() ? "" : warnings + "\n")
                + (gaps.isEmpty() ? "" : gaps + "\n") + verdict();
    }

    Summary summary() {
        SweepInput subject = exploration.subject;
        Map<Long, String> failures = new HashMap<>();
        exploration.failures().forEach(failure -> failures.put(failure.seed(), "\n" + failure));
        return Summary.of(
                "explore " + subject.scenario() + ", " + subject.extent(),
                exploration.conclusion(),
                switch (exploration.conclusion()) {
                    case INCONCLUSIVE -> GapReport.headline(exploration.gaps());
                    case UNCHECKED -> "Nothing was checked.";
                    case PASSED, FAILED ->
                        exploration.runsThatAre(Conclusion.FAILED) + " of " + exploration.runs() + " runs failed.";
                },
                exploration.outcomes().stream()
                        .map(outcome -> new Summary.Item(
                                outcome.summary(),
                                outcome.conclusion(),
                                outcome.count() + " of " + exploration.runs() + " runs"
                                        + failures.getOrDefault(outcome.firstSeed(), ""),
                                subject.replayCommand(outcome.firstSeed()).orElse("")))
                        .toList(),
                GapReport.notes(
                        exploration.warnings().stream().map(Warning::text).toList(), exploration.gaps()),
                exploration.gaps());
    }

    /** Failures have rows of their own, so that no number of common outcomes hides a rare one. */
    private String outcomes() {
        List<Outcome> all = exploration.outcomes();
        List<Outcome> shown = new ArrayList<>();
        all.stream().filter(Outcome::passed).limit(mostRows).forEach(shown::add);
        all.stream().filter(outcome -> !outcome.passed()).limit(mostRows).forEach(shown::add);
        Table table = new Table().row(style::bold, cells("RUNS", "SHARE", "FIRST SEED", "OUTCOME"));
        for (Outcome outcome : shown) {
            table.row(
                    outcome.passed() ? Style::safe : style::bad,
                    cells(
                            Integer.toString(outcome.count()),
                            Unit.SHARE.format((double) outcome.count() / exploration.runs()),
                            Long.toString(outcome.firstSeed()),
                            outcome.summary()));
        }
        int more = all.size() - shown.size();
        return table + (more == 0 ? "" : "... and " + more + " rarer outcomes; -o json lists them all\n");
    }

    private List<String> cells(String runs, String share, String seed, String outcome) {
        return exploration.subject.hunted() ? List.of(runs, seed, outcome) : List.of(runs, share, seed, outcome);
    }

    static String warnings(List<Warning> warnings, List<ListedGap> gaps, String whose, Style style, int mostRows) {
        Predicate<String> besides = GapReport.isBesides(gaps);
        List<Warning> all =
                warnings.stream().filter(each -> besides.test(each.text())).toList();
        int more = all.size() - mostRows;
        return all.stream()
                        .limit(mostRows)
                        .map(each -> style.warning(
                                        "warning: " + whose + each.text() + " (first in seed " + each.firstSeed() + ")")
                                + "\n")
                        .collect(Collectors.joining())
                + (more <= 0
                        ? ""
                        : "... and " + (warnings.size() == RunTotals.MOST_WARNINGS ? "at least " : "") + more
                                + " more warnings\n");
    }

    private String verdict() {
        List<Failure> failures = exploration.conclusiveFailures();
        int inconclusive = exploration.runsThatAre(Conclusion.INCONCLUSIVE);
        String runs = " of " + exploration.runs() + (exploration.runs() == 1 ? " run" : " runs");
        if (exploration.conclusion() == Conclusion.INCONCLUSIVE) {

            return GapReport.inconclusive(exploration.gaps(), "the checks in " + inconclusive + runs, style) + "\n";
        }
        if (exploration.runs() == 0) {
            return style.bold("UNCHECKED") + ": no seed falls to this shard.\n";
        }
        if (exploration.conclusion() == Conclusion.UNCHECKED) {
            return style.bold("UNCHECKED") + ": nothing was checked in any" + runs + "; add an --invariant.\n";
        }
        int unchecked = exploration.runsThatAre(Conclusion.UNCHECKED);
        if (failures.isEmpty() && unchecked > 0) {
            return style.good("PASSED") + ": none" + runs + " failed, but in " + unchecked
                    + " the moment of no check came.\n";
        }
        if (failures.isEmpty()) {
            return style.good("PASSED") + ": none" + runs + " failed."
                    + exploration
                            .failureRate()
                            .map(rate ->
                                    " With 95% confidence, fewer than " + Unit.SHARE.format(rate.high()) + " would.")
                            .orElse("")
                    + "\n";
        }
        String likelihood = exploration
                .failureRate()
                .map(rate -> ", which is " + Unit.SHARE.format(rate.value()) + " (95% interval: "
                        + Unit.SHARE.format(rate.low()) + " to " + Unit.SHARE.format(rate.high()) + ").")
                .orElse(
                        inconclusive > 0
                                ? ", and a gap leaves " + inconclusive + " more inconclusive."
                                : ". A hunt forces rare orders, so that is no likelihood.");
        Failure first = failures.get(0);
        return style.bad("FAILED") + ": " + failures.size() + runs + " failed" + likelihood + "\n"
                + "Seed " + first.seed() + ": " + Style.safe(first.text()) + "\n"
                + exploration
                        .replayCommand()
                        .map(command -> "Replay: " + Style.safe(command) + "\n")
                        .orElse("");
    }
}
