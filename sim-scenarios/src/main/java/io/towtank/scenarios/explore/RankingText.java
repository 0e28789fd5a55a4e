package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.script.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A ranking for people: a row for each variant. */
final class RankingText {
    private RankingText() {}

    static Summary summary(Ranking ranking) {
        SweepInput input = ranking.ranker.input;
        List<Ranking.Variant> variants = ranking.variants();
        List<List<String>> table = new ArrayList<>();
        List<String> headings =
                new ArrayList<>(shortNames(List.copyOf(variants.get(0).values().keySet())));
        headings.addAll(List.of("VERDICT", "COST/H", "NODES", "DOWNTIME", "UNSERVED", "PENDING P99"));
        table.add(headings);
        variants.forEach(variant -> table.add(row(variant, input.seeds().count())));
        List<String> notes = new ArrayList<>();
        ranking.best().ifPresent(best -> notes.add("Best: " + label(best)));
        nearestFailure(ranking).ifPresent(variant -> notes.addAll(failure(variant)));
        if (variants.stream().allMatch(variant -> variant.costPerHour() == 0)) {
            notes.add("No node has a price, so the fewest nodes count as the cheapest.");
        }
        notes.addAll(GapReport.notes(ranking.ranker.warnings(), ranking.gaps()));
        return new Summary(
                "compare " + input.scenario() + ", " + input.extent(),
                ranking.conclusion(),
                headline(ranking),
                List.of(),
                table,
                notes,
                ranking.gaps(),
                variants.stream()
                        .map(variant -> ComparisonText.point(
                                label(variant), variant.conclusion(), variant.costPerHour(), variant.measures()))
                        .toList());
    }

    private static String headline(Ranking ranking) {

        long held = ranking.variants().stream()
                .filter(variant -> variant.conclusion() == Conclusion.PASSED)
                .count();
        return ranking.conclusion() == Conclusion.INCONCLUSIVE
                ? GapReport.headline(ranking.gaps())
                : held + " of " + ranking.variants().size() + " variants held in every run, with the "
                        + ranking.ranker.input.extent() + ".";
    }

    /** The dearest of the failures that cost less than the best tells why no less will do. */
    private static Optional<Ranking.Variant> nearestFailure(Ranking ranking) {
        Ranking.Variant best = ranking.best().orElse(null);
        return ranking.variants().stream()
                .filter(variant -> variant.conclusion() == Conclusion.FAILED
                        && (best == null || Ranker.CHEAPEST_FIRST.compare(variant, best) <= 0))
                .reduce((cheaper, dearer) -> dearer);
    }

    private static List<String> failure(Ranking.Variant variant) {
        Comparison.FailedCheck check = variant.failedChecks().get(0);
        String line = "Not enough: " + label(variant) + ", which fails the check " + check.title();
        return variant.replay().isEmpty()
                ? List.of(line)
                : List.of(line, "Replay: " + variant.replay() + check.firstSeed());
    }

    private static String label(Ranking.Variant variant) {
        return variant.values().entrySet().stream()
                .map(each -> new Setting(each.getKey(), each.getValue()).toString())
                .collect(Collectors.joining(" "));
    }

    /** The last word of each path, unless two end alike. */
    private static List<String> shortNames(List<String> paths) {
        List<String> words =
                paths.stream().map(path -> path.replaceFirst("(?s).*[.:]", "")).toList();
        return IntStream.range(0, paths.size())
                .mapToObj(i -> Collections.frequency(words, words.get(i)) > 1 ? paths.get(i) : words.get(i))
                .toList();
    }

    private static List<String> row(Ranking.Variant variant, int runs) {
        List<String> cells = new ArrayList<>();
        variant.values().forEach((path, value) -> cells.add(new Setting(path, value).valueText()));
        Estimate failed = variant.measures().get(Measure.FAILED_RUNS);
        cells.add(variant.conclusion()
                + (failed == null || variant.conclusion() != Conclusion.FAILED
                        ? ""
                        : " " + Math.round(failed.value() * runs) + "/" + runs));
        cells.add(Unit.NUMBER.format(variant.costPerHour()));
        cells.add(Unit.NUMBER.format(variant.nodes()));
        for (Measure measure : List.of(Measure.DOWNTIME, Measure.UNSERVED_CPU, Measure.PENDING_P99)) {
            Estimate estimate = variant.measures().get(measure);
            cells.add(estimate == null ? "-" : measure.unit.format(estimate.value()));
        }
        return cells;
    }
}
