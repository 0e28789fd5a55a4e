package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Comparison.FailedCheck;
import io.towtank.scenarios.explore.Comparison.Variant;
import io.towtank.scenarios.explore.Exploration.Warning;
import io.towtank.scenarios.explore.Meter.Reading;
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

    private final List<Account> accounts = new ArrayList<>();
    private int runs;

    VariantSums(List<Scenario> variants) {
        variants.forEach(scenario -> accounts.add(new Account(scenario)));
    }

    /** Takes one seed's reading of each variant. */
    void add(List<Reading> readings) {
        runs++;
        for (int i = 0; i < accounts.size(); i++) {
            accounts.get(i).add(readings.get(i), readings.get(0));
        }
    }

    int runs() {
        return runs;
    }

    List<Variant> variants() {
        return accounts.stream()
                .map(account -> account.variant(account == accounts.get(0)))
                .toList();
    }

    private static List<Mean> means() {
        return Stream.generate(Mean::new).limit(MEASURES.size()).toList();
    }

    private final class Account {
        private final Scenario scenario;
        private final List<Mean> values = means();
        private final List<Mean> differences = means();
        private final Map<String, FailedCheck> failed = new LinkedHashMap<>();
        private final Map<String, Warning> warnings = new LinkedHashMap<>();
        private List<ListedGap> gaps = List.of();
        private Conclusion conclusion = Conclusion.UNCHECKED;
        private int failedRuns;

        Account(Scenario scenario) {
            this.scenario = scenario;
        }

        void add(Reading own, Reading baseline) {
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
                if (warnings.size() < Tally.MOST_WARNINGS) {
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

        private Map<Measure, Estimate> estimates(List<Mean> means, boolean signed) {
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
