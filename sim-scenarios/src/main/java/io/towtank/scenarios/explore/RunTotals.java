package io.towtank.scenarios.explore;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.engine.Rng;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.explore.Exploration.Failure;
import io.towtank.scenarios.explore.Exploration.Outcome;
import io.towtank.scenarios.explore.Exploration.Warning;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The sum of some runs. Tallies add up to the same in any order, which is why shards can be merged. */
final class RunTotals {
    /** Warnings may name pods, and so be new in every run. */
    static final int MOST_WARNINGS = 100;

    private static final int MAX_GAPS = 1000;

    private final List<Failure> failures = new ArrayList<>();
    private final Map<String, Outcome> outcomes = new LinkedHashMap<>();
    private final Map<String, Warning> warnings = new LinkedHashMap<>();
    private List<ListedGap> gaps = List.of();
    private int runs;
    private long digest;

    static RunTotals of(Result result) {
        long seed = result.seed();
        RunTotals totals = new RunTotals();
        totals.add(new Outcome(1, seed, result.conclusion(), summary(result)));
        totals.addGaps(result.gaps());
        if (result.conclusion() == Conclusion.FAILED) {
            totals.add(new Failure(
                    seed,
                    Conclusion.FAILED,
                    FailureSignature.firstFailure(result).toString()));
        } else if (!result.passed()) {
            Verdict broken = result.failures().stream()
                    .filter(Verdict::failed)
                    .findFirst()
                    .orElse(result.failures().get(0));
            totals.add(new Failure(seed, result.conclusion(), broken.toString()));
        }
        result.warnings().forEach(text -> totals.add(new Warning(seed, text)));
        totals.addDigest(Rng.of(seed, result.digest()).nextLong());
        return totals;
    }

    /** Leaves out names and times, which differ in every run. */
    private static String summary(Result result) {
        ApiServer server = result.simulation().server();
        String verdict = result.conclusiveFailures().isEmpty()
                ? result.conclusion().toString()
                : result.conclusiveFailures().stream()
                        .map(Verdict::title)
                        .collect(Collectors.joining("; ", "failed ", ""));
        return verdict + "; pods: " + Columns.census(server.list(Kind.POD), Columns::status) + "; nodes: "
                + Columns.census(server.list(Kind.NODE), Columns::status);
    }

    void add(RunTotals other) {
        failures.addAll(other.failures);
        other.outcomes.values().forEach(this::add);
        other.warnings.values().forEach(this::add);
        addDigest(other.digest);
        addGaps(other.gaps);
        if (warnings.size() > 2 * MOST_WARNINGS) {
            List<Warning> earliest = warnings();
            warnings.clear();
            earliest.forEach(this::add);
        }
    }

    void add(Failure failure) {
        failures.add(failure);
    }

    void add(Outcome outcome) {
        runs += outcome.count();
        outcomes.merge(
                outcome.summary(),
                outcome,
                (a, b) -> new Outcome(
                        a.count() + b.count(), Math.min(a.firstSeed(), b.firstSeed()), a.conclusion(), a.summary()));
    }

    void add(Warning warning) {
        warnings.merge(warning.text(), warning, (a, b) -> a.firstSeed() <= b.firstSeed() ? a : b);
    }

    void addGaps(List<ListedGap> more) {
        gaps = ListedGap.merged(gaps, more).stream().limit(MAX_GAPS).toList();
    }

    List<ListedGap> gaps() {
        return gaps;
    }

    void addDigest(long more) {
        digest += more;
    }

    int runs() {
        return runs;
    }

    long digest() {
        return digest;
    }

    List<Failure> failures() {
        return failures.stream()
                .sorted(Comparator.comparing(Failure::conclusion).thenComparingLong(Failure::seed))
                .toList();
    }

    List<Outcome> outcomes() {
        return outcomes.values().stream()
                .sorted(Comparator.comparingInt(Outcome::count).reversed().thenComparingLong(Outcome::firstSeed))
                .toList();
    }

    List<Warning> warnings() {
        return warnings.values().stream()
                .sorted(Comparator.comparingLong(Warning::firstSeed).thenComparing(Warning::text))
                .limit(MOST_WARNINGS)
                .toList();
    }
}
