package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.explore.MeasureCollector.Measurements;
import io.towtank.scenarios.support.Rates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Gathers the runs of a grid, and puts its variants in order. */
final class Ranker {

    private static final double NOTABLY_UNSERVED = 0.001;
    private static final List<Conclusion> BEST_FIRST =
            List.of(Conclusion.PASSED, Conclusion.UNCHECKED, Conclusion.INCONCLUSIVE, Conclusion.FAILED);

    /** Without prices, the fewest nodes are the cheapest. */
    static final Comparator<Ranking.Variant> CHEAPEST_FIRST =
            Comparator.comparingDouble(Ranking.Variant::costPerHour).thenComparingDouble(Ranking.Variant::nodes);

    final SweepInput input;
    final List<Grid.Cell> cells;

    /** Only a shard keeps them: by seed, the run of each variant. */
    final List<List<Measurements>> readings = new ArrayList<>();

    private final List<VariantSums> sums;

    Ranker(SweepInput input, List<Grid.Cell> cells) {
        this.input = input;
        this.cells = cells;
        this.sums = VariantSums.of(cells.size());
    }

    /** Takes one seed's run of each variant. */
    void add(List<Measurements> runs) {
        if (input.seeds().shards() > 1) {
            readings.add(runs);
        }
        Set<String> alwaysOff = new HashSet<>(runs.get(0).off());
        runs.forEach(run -> alwaysOff.retainAll(new HashSet<>(run.off())));
        for (int i = 0; i < sums.size(); i++) {
            sums.get(i).add(withDefaultChecks(runs.get(i), alwaysOff), runs.get(0));
        }
    }

    /** Without any check, the cheapest variant would be the one that serves nothing. */
    private static Measurements withDefaultChecks(Measurements run, Set<String> alwaysOff) {
        if (run.conclusion() != Conclusion.UNCHECKED) {
            return run;
        }
        List<String> failed = new ArrayList<>();
        if (run.value(Measure.DOWNTIME) > 0) {
            failed.add("always: nothing is down");
        }
        if (run.value(Measure.UNSERVED_CPU) > NOTABLY_UNSERVED) {
            failed.add("always: all load is served");
        }
        if (run.endsShort()) {
            failed.add("at end: every workload has its pods");
        }
        if (!alwaysOff.containsAll(run.off())) {
            failed.add("at end: no workload is scaled to zero that another variant runs");
        }
        boolean doubted = run.gaps().stream().anyMatch(ListedGap::bears);
        return new Measurements(
                run.seed(),
                run.values(),
                failed.stream()
                        .map(title -> doubted ? title + MeasureCollector.DOUBTED : title)
                        .toList(),
                run.warnings(),
                failed.isEmpty() || doubted ? Conclusion.PASSED : Conclusion.FAILED,
                run.gaps(),
                run.endsShort(),
                run.off());
    }

    List<Ranking.Variant> ranked() {
        return IntStream.range(0, cells.size())
                .mapToObj(index -> variant(cells.get(index), sums.get(index)))
                .sorted(Comparator.comparingInt((Ranking.Variant each) -> BEST_FIRST.indexOf(each.conclusion()))
                        .thenComparing(CHEAPEST_FIRST))
                .toList();
    }

    private static Ranking.Variant variant(Grid.Cell cell, VariantSums sums) {
        Map<String, Object> values = new LinkedHashMap<>();
        cell.settings().forEach(setting -> values.put(setting.path(), setting.value()));
        Map<Measure, Estimate> measures = sums.measures();
        return new Ranking.Variant(
                Collections.unmodifiableMap(values),
                sums.conclusion(),
                perHour(measures, Measure.COST),
                perHour(measures, Measure.NODE_HOURS),
                measures,
                sums.failedChecks(),
                cell.replay());
    }

    static double perHour(Map<Measure, Estimate> measures, Measure sum) {
        Estimate total = measures.get(sum);
        Estimate seconds = measures.get(Measure.DURATION);
        return total == null || seconds == null ? 0 : Rates.perHour(total.value(), seconds.value());
    }

    List<ListedGap> gaps() {
        return sums.stream().map(VariantSums::gaps).reduce(List.of(), ListedGap::merged);
    }

    List<String> warnings() {
        return sums.stream()
                .flatMap(each -> each.warnings().stream())
                .map(Exploration.Warning::text)
                .distinct()
                .limit(RunTotals.MOST_WARNINGS)
                .toList();
    }
}
