package io.towtank.scenarios.explore;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Comparison.Variant;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.support.Seeds;
import java.util.List;
import java.util.Map;

/** A comparison for programs. */
final class ComparisonJson {
    private ComparisonJson() {}

    static String write(Comparison comparison, Seeds seeds) {
        return Json.text(Fields.of("apiVersion", "towtank/v1", "kind", "Comparison")
                .with("seeds", seeds.range())
                .with("runs", seeds.count())
                .with("verdict", comparison.conclusion().toString())
                .with("passed", comparison.passed())
                .with("gaps", GapReport.json(comparison.gaps()))
                .with(
                        "variants",
                        comparison.variants().stream().map(ComparisonJson::json).toList()));
    }

    private static Fields json(Variant variant) {
        Scenario scenario = variant.scenario();
        return Fields.of("file", scenario.file(), "scenario", scenario.name(), "hunt", scenario.isHunting())
                .with("verdict", variant.conclusion().toString())
                .with("measures", json(variant.measures()))
                .with("differences", json(variant.differences()))
                .with("failed", json(variant.failedChecks()))
                .with(
                        "warnings",
                        variant.warnings().stream()
                                .map(ExplorationJson::warning)
                                .toList());
    }

    static List<Fields> json(List<Comparison.FailedCheck> checks) {
        return checks.stream()
                .map(each -> Fields.of("check", each.title(), "count", each.count(), "firstSeed", each.firstSeed()))
                .toList();
    }

    static Fields json(Map<Measure, Estimate> estimates) {
        Fields.Builder all = Fields.builder();
        estimates.forEach((measure, each) -> all.put(
                measure.key, Fields.of("mean", each.value(), "low", finite(each.low()), "high", finite(each.high()))));
        return all.build();
    }

    private static Object finite(double bound) {
        return Double.isFinite(bound) ? bound : Fields.NULL;
    }
}
