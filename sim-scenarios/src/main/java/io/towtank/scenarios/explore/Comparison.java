package io.towtank.scenarios.explore;

import io.towtank.core.manifest.internal.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Exploration.Warning;
import io.towtank.scenarios.report.Style;
import java.util.List;
import java.util.Map;

/** Variants of a cluster side by side, each played with the same seeds. */
public final class Comparison {
    /**
     * How one scenario fared. A measure is absent where no run had anything to measure.
     *
     * @param measures the means over the seeds
     * @param differences the means of its measures less the first variant's, seed by seed; none for the first
     * @param warnings the first 100 different ones
     */
    public record Variant(
            Scenario scenario,
            Map<Measure, Estimate> measures,
            Map<Measure, Estimate> differences,
            List<FailedCheck> failedChecks,
            List<Warning> warnings) {}

    /** A check, and in how many runs it failed. */
    public record FailedCheck(String title, int count, long firstSeed) {}

    private final Seeds seeds;
    private final List<Variant> variants;

    Comparison(Seeds seeds, List<Variant> variants) {
        this.seeds = seeds;
        this.variants = variants;
    }

    /** In the order in which they were given. */
    public List<Variant> variants() {
        return variants;
    }

    /** Whether no check failed in any run. */
    public boolean passed() {
        return variants.stream().allMatch(variant -> variant.failedChecks().isEmpty());
    }

    /** One line of JSON. */
    public String toJson() {
        return Json.text(Fields.of("apiVersion", "towtank/v1", "kind", "Comparison")
                .with("seeds", seeds.range())
                .with("runs", seeds.count())
                .with("passed", passed())
                .with("variants", variants.stream().map(Comparison::json).toList()));
    }

    private static Fields json(Variant variant) {
        Scenario scenario = variant.scenario();
        return Fields.of("file", scenario.file(), "scenario", scenario.name(), "hunt", scenario.isHunted())
                .with("measures", json(variant.measures()))
                .with("differences", json(variant.differences()))
                .with(
                        "failed",
                        variant.failedChecks().stream()
                                .map(each -> Fields.of(
                                        "check", each.title(), "count", each.count(), "firstSeed", each.firstSeed()))
                                .toList())
                .with(
                        "warnings",
                        variant.warnings().stream()
                                .map(ExplorationJson::warning)
                                .toList());
    }

    private static Fields json(Map<Measure, Estimate> estimates) {
        Fields.Builder all = Fields.builder();
        estimates.forEach((measure, each) -> all.put(
                measure.key, Fields.of("mean", each.value(), "low", finite(each.low()), "high", finite(each.high()))));
        return all.build();
    }

    private static Object finite(double bound) {
        return Double.isFinite(bound) ? bound : Fields.NULL;
    }

    /** What the command prints. */
    public String render(Style style) {
        return new ComparisonText(seeds, variants, style).toString();
    }

    @Override
    public String toString() {
        return render(Style.PLAIN);
    }
}
