package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Comparison.FailedCheck;
import io.towtank.scenarios.explore.Comparison.Variant;
import io.towtank.scenarios.explore.Exploration.Warning;
import io.towtank.scenarios.explore.MeasureCollector.Measurements;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sums up the runs of one variant, a seed at a time and in order. */
final class VariantSums {
    private static final List<Measure> MEASURES = List.of(Measure.values());

    private final List<RunningMean> values = means();
    private final List<RunningMean> differences = means();
    private final Map<String, FailedCheck> failed = new LinkedHashMap<>();
    private final Map<String, Warning> warnings = new LinkedHashMap<>();
    private List<ListedGap> gaps = List.of();
    private Conclusion conclusion = Conclusion.UNCHECKED;
    private int failedRuns;
    private int runs;

    static List<VariantSums> of(int variants) {
        return Stream.generate(VariantSums::new).limit(variants).toList();
    }

    private static List<RunningMean> means() {
        return Stream.generate(RunningMean::new).limit(MEASURES.size()).toList();
    }

    /** Takes one run, and the first variant's run with the same seed. */
    void add(Measurements own, Measurements baseline) {
        runs++;
        for (int i = 0; i < MEASURES.size(); i++) {
            values.get(i).add(own.values().get(i));
            differences.get(i).add(own.values().get(i) - baseline.values().get(i));
        }
        gaps = ListedGap.merged(gaps, own.gaps());
        conclusion = conclusion.and(own.conclusion());
        failedRuns += own.failedChecks().isEmpty() ? 0 : 1;
        for (String check : own.failedChecks()) {
            failed.merge(
                    check,
                    new FailedCheck(check, 1, own.seed()),
                    (old, one) -> new FailedCheck(check, old.count() + 1, old.firstSeed()));
        }
        for (String text : own.warnings()) {
            if (warnings.size() < RunTotals.MOST_WARNINGS) {
                warnings.putIfAbsent(text, new Warning(own.seed(), text));
            }
        }
    }

    int runs() {
        return runs;
    }

    Variant variant(Scenario scenario, boolean isBaseline) {
        return new Variant(
                scenario,
                measures(),
                isBaseline ? Map.of() : Collections.unmodifiableMap(estimates(differences, true)),
                failedChecks(),
                warnings(),
                conclusion(),
                gaps);
    }

    Map<Measure, Estimate> measures() {
        Map<Measure, Estimate> measures = estimates(values, false);
        if (runs > 0) {
            measures.put(Measure.FAILED_RUNS, Estimate.ofShare(failedRuns, runs));
        }
        return Collections.unmodifiableMap(measures);
    }

    List<FailedCheck> failedChecks() {
        return List.copyOf(failed.values());
    }

    List<Warning> warnings() {
        return List.copyOf(warnings.values());
    }

    List<ListedGap> gaps() {
        return gaps;
    }

    Conclusion conclusion() {
        return gaps.stream().anyMatch(ListedGap::bears) ? conclusion.and(Conclusion.INCONCLUSIVE) : conclusion;
    }

    private static Map<Measure, Estimate> estimates(List<RunningMean> means, boolean signed) {
        Map<Measure, Estimate> estimates = new EnumMap<>(Measure.class);
        for (int i = 0; i < MEASURES.size(); i++) {
            Measure measure = MEASURES.get(i);
            means.get(i)
                    .estimate()
                    .ifPresent(found -> estimates.put(measure, signed ? found : bounded(measure, found)));
        }
        return estimates;
    }

    private static Estimate bounded(Measure measure, Estimate estimate) {
        return estimate.within(
                0,
                measure == Measure.LOWEST_AVAILABILITY || measure == Measure.UNSERVED_CPU
                        ? 1
                        : Double.POSITIVE_INFINITY);
    }
}
