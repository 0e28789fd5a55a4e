package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Comparison.FailedCheck;
import io.towtank.scenarios.explore.Comparison.Variant;
import io.towtank.scenarios.explore.Exploration.Warning;
import io.towtank.scenarios.explore.MeasureCollector.Measurements;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Sums up the readings of a comparison, a seed at a time and in order. */
final class VariantSums {
    private static final List<Measure> MEASURES = List.of(Measure.values());

    private final List<Sums> sums = new ArrayList<>();
    private int runs;

    VariantSums(List<Scenario> variants) {
        variants.forEach(scenario -> sums.add(new Sums(scenario)));
    }

    /** Takes one seed's reading of each variant. */
    void add(List<Measurements> readings) {
        runs++;
        for (int i = 0; i < sums.size(); i++) {
            sums.get(i).add(readings.get(i), readings.get(0));
        }
    }

    int runs() {
        return runs;
    }

    List<Variant> variants() {
        return sums.stream()
                .map(variantSums -> variantSums.variant(variantSums == sums.get(0)))
                .toList();
    }

    private static List<RunningMean> means() {
        return Stream.generate(RunningMean::new).limit(MEASURES.size()).toList();
    }

    private final class Sums {
        private final Scenario scenario;
        private final List<RunningMean> values = means();
        private final List<RunningMean> differences = means();
        private final Map<String, FailedCheck> failed = new LinkedHashMap<>();
        private final Map<String, Warning> warnings = new LinkedHashMap<>();
        private List<ListedGap> gaps = List.of();
        private Conclusion conclusion = Conclusion.UNCHECKED;
        private int failedRuns;

        Sums(Scenario scenario) {
            this.scenario = scenario;
        }

        void add(Measurements own, Measurements baseline) {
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

        Variant variant(boolean isBaseline) {
            Map<Measure, Estimate> measures = estimates(values, false);
            measures.put(Measure.FAILED_RUNS, Estimate.ofShare(failedRuns, runs));
            return new Variant(
                    scenario,
                    Collections.unmodifiableMap(measures),
                    isBaseline ? Map.of() : Collections.unmodifiableMap(estimates(differences, true)),
                    List.copyOf(failed.values()),
                    List.copyOf(warnings.values()),
                    gaps.stream().anyMatch(ListedGap::bears) ? conclusion.and(Conclusion.INCONCLUSIVE) : conclusion,
                    gaps);
        }

        private Map<Measure, Estimate> estimates(List<RunningMean> means, boolean signed) {
            Map<Measure, Estimate> estimates = new EnumMap<>(Measure.class);
            for (int i = 0; i < MEASURES.size(); i++) {
                Measure measure = MEASURES.get(i);
                means.get(i)
                        .estimate()
                        .ifPresent(found -> estimates.put(measure, signed ? found : bounded(measure, found)));
            }
            return estimates;
        }
    }

    private static Estimate bounded(Measure measure, Estimate estimate) {
        return estimate.within(
                0,
                measure == Measure.LOWEST_AVAILABILITY || measure == Measure.UNSERVED_CPU
                        ? 1
                        : Double.POSITIVE_INFINITY);
    }
}
