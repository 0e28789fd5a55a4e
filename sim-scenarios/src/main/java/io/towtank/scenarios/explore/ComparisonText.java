package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.explore.Comparison.FailedCheck;
import io.towtank.scenarios.explore.Comparison.Variant;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.report.format.Table;
import io.towtank.scenarios.support.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A comparison for people: a row for each measure. */
record ComparisonText(Seeds seeds, List<Variant> variants, List<ListedGap> gaps, Style style, int mostRows) {
    /** Runs whose lengths differ by more than this share earn a warning. */
    private static final double DURATION_TOLERANCE = 0.01;

    private static final double MUCH_UNSERVED = 0.01;

    ComparisonText(Seeds seeds, List<Variant> variants, List<ListedGap> gaps, TextOption... options) {
        this(seeds, variants, gaps, Style.of(options), ExplorationText.mostRows(options));
    }

    Summary summary(Conclusion conclusion) {
        List<String> warnings = variants.stream()
                .flatMap(variant -> variant.warnings().stream())
                .map(Exploration.Warning::text)
                .distinct()
                .toList();
        long failed = variants.stream()
                .filter(variant -> variant.conclusion() == Conclusion.FAILED)
                .count();
        return new Summary(
                "compare, " + seeds,
                conclusion,
                conclusion == Conclusion.INCONCLUSIVE
                        ? GapReport.headline(gaps)
                        : "A check failed in " + failed + " of " + variants.size() + " variants.",
                variants.stream().map(this::item).toList(),
                rows(),
                GapReport.notes(warnings, gaps),
                gaps,
                variants.stream()
                        .map(variant -> point(
                                name(variant),
                                variant.conclusion(),
                                Ranker.perHour(variant.measures(), Measure.COST),
                                variant.measures()))
                        .toList());
    }

    private Summary.Item item(Variant variant) {
        return new Summary.Item(
                name(variant),
                variant.conclusion(),
                variant.failedChecks().stream().map(FailedCheck::toString).collect(Collectors.joining("\n")),
                variant.failedChecks().stream()
                        .findFirst()
                        .flatMap(check -> variant.scenario().replayCommand(check.firstSeed()))
                        .orElse(""));
    }

    static Summary.Point point(
            String name, Conclusion conclusion, double costPerHour, Map<Measure, Estimate> measures) {
        Estimate downtime = measures.get(Measure.DOWNTIME);
        return new Summary.Point(
                name,
                conclusion,
                costPerHour,
                Ranker.perHour(measures, Measure.NODE_HOURS),
                downtime == null ? 0 : downtime.value());
    }

    private List<List<String>> rows() {
        List<String> headings = new ArrayList<>(List.of("MEASURE", name(variants.get(0))));
        others().forEach(variant -> headings.addAll(List.of(name(variant), "DIFFERENCE")));
        List<List<String>> rows = new ArrayList<>(List.of(headings));
        for (Measure measure : Measure.values()) {
            if (measure.isOptional()
                    && variants.stream().noneMatch(variant -> variant.measures().containsKey(measure))) {
                continue;
            }
            List<String> cells = new ArrayList<>(List.of(measure.label, value(variants.get(0), measure)));
            others().forEach(variant -> cells.addAll(List.of(value(variant, measure), difference(variant, measure))));
            rows.add(cells);
        }
        return rows;
    }

    @Override
    public String toString() {
        List<List<String>> rows = rows();
        Table table = new Table().row(style::bold, rows.get(0));
        rows.subList(1, rows.size()).forEach(cells -> table.row(Style::safe, cells));
        String legend = seeds.count() == 1
                ? "One seed gives no confidence intervals."
                : "Means over " + seeds + ", with 95% confidence intervals. * marks a difference beyond chance.";
        String remarks = remarks();
        return table + "\n" + style.faint(legend) + "\n" + (remarks.isEmpty() ? "" : "\n" + remarks);
    }

    private List<Variant> others() {
        return variants.subList(1, variants.size());
    }

    /** Copies of one file often keep its name. */
    private String name(Variant variant) {
        String name = variant.scenario().name();
        long sameName = variants.stream()
                .filter(other -> other.scenario().name().equals(name))
                .count();
        return sameName > 1 ? variant.scenario().file() : name;
    }

    private String value(Variant variant, Measure measure) {
        return cell(variant.measures().get(measure), measure.unit, false);
    }

    private String difference(Variant variant, Measure measure) {
        Estimate difference = variant.differences().get(measure);
        return cell(difference, measure.unit, true) + (difference != null && difference.excludesZero() ? " *" : "");
    }

    private String cell(@Nullable Estimate estimate, Unit unit, boolean signed) {
        if (estimate == null) {
            return "-";
        }
        String value = (signed && estimate.value() > 0 ? "+" : "") + unit.format(estimate.value());
        if (seeds.count() == 1 || Double.isInfinite(estimate.high())) {
            return value;
        }
        String low = unit.format(estimate.low());
        String high = unit.format(estimate.high());
        return low.equals(high) ? value : value + " (" + low + " to " + high + ")";
    }

    private String remarks() {
        StringBuilder text = new StringBuilder();
        for (Variant variant : variants) {
            text.append(ExplorationText.warnings(variant.warnings(), gaps, name(variant) + ": ", style, mostRows));
            if (variant.scenario().isHunting()) {
                text.append(style.warning("warning: " + name(variant) + ": hunted runs are not typical ones"))
                        .append('\n');
            }
            Estimate length = variant.measures().get(Measure.DURATION);
            Estimate longer = variant.differences().get(Measure.DURATION);
            if (length != null && longer != null && Math.abs(longer.value()) > DURATION_TOLERANCE * length.value()) {
                text.append(style.warning("warning: " + name(variant) + ": its runs are not as long as the first"
                                + " variant's, and that alone changes sums and averages; give both one duration"))
                        .append('\n');
            }
            Estimate unserved = variant.measures().get(Measure.UNSERVED_CPU);
            if (unserved != null && unserved.value() > MUCH_UNSERVED) {
                text.append(style.warning(name(variant) + " leaves " + Unit.SHARE.format(unserved.value())
                                + " of its load unserved, so its cost is not that of serving the load"))
                        .append('\n');
            }
            variant.failedChecks().forEach(check -> text.append(failure(variant, check)));
        }
        if (gaps.stream().anyMatch(ListedGap::bears)) {
            text.append(GapReport.text(gaps, style, mostRows == Integer.MAX_VALUE));
            if (variants.stream().noneMatch(variant -> variant.conclusion() == Conclusion.FAILED)) {
                text.append(GapReport.inconclusive(gaps, "these measures", style))
                        .append('\n');
            }
        }
        return text.toString();
    }

    private String failure(Variant variant, FailedCheck check) {
        return (variant.conclusion() == Conclusion.FAILED ? style.bad("FAILED") : "Failed in the model") + " in "
                + check.count() + " of " + seeds.count() + " runs of "
                + Style.safe(name(variant) + ": " + check.title()) + "\n"
                + variant.scenario()
                        .replayCommand(check.firstSeed())
                        .map(command -> "Replay: " + Style.safe(command) + "\n")
                        .orElse("");
    }
}
