package io.towtank.scenarios.explore;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.report.format.SummaryText;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The variants of a grid, the cheapest of those that hold first. See {@link Sweep#vary}. */
public final class Ranking implements Answer {
    /**
     * One combination of values.
     *
     * @param values by path
     * @param conclusion the answer of its runs together. Every gap bears on the cost, so any makes it inconclusive.
     * @param costPerHour the mean cost over the mean simulated time, as runs may differ in length
     * @param nodes the mean number of nodes, which orders variants of equal cost
     * @param replay the command that plays it, without the seed at its end; empty for what was made in code
     */
    public record Variant(
            Map<String, Object> values,
            Conclusion conclusion,
            double costPerHour,
            double nodes,
            Map<Measure, Estimate> measures,
            List<Comparison.FailedCheck> failedChecks,
            String replay) {}

    final Ranker ranker;
    private final List<Variant> variants;

    Ranking(Ranker ranker) {
        this.ranker = ranker;
        this.variants = ranker.ranked();
    }

    /**
     * Reads what {@link #toJson()} wrote for a shard.
     *
     * @param origin what messages call the text
     * @throws BadInputException if it is something else
     */
    public static Ranking fromJson(String text, String origin) {
        return new Ranking(RankingJson.read(text, origin));
    }

    /**
     * Joins all shards of a grid, in any order, into what the whole sweep gives.
     *
     * @throws BadInputException if one is missing or comes twice, or if they are not of one sweep
     */
    public static Ranking merge(List<Ranking> shards) {
        SweepInput whole = SweepInput.merge(
                shards.stream().map(shard -> shard.ranker.input).toList());
        if (shards.size() == 1) {
            return shards.get(0);
        }
        Ranker all = new Ranker(whole, shards.get(0).ranker.cells);
        shards.stream()
                .flatMap(shard -> shard.ranker.readings.stream())
                .sorted(Comparator.comparingLong(runs -> runs.get(0).seed()))
                .forEach(all::add);
        return new Ranking(all);
    }

    /** Those that hold, then the inconclusive, then those that fail; each by cost, then by nodes, then as given. */
    public List<Variant> variants() {
        return variants;
    }

    /** The cheapest variant whose checks held in every run, unless a gap leaves a cheaper one open. */
    public Optional<Variant> best() {
        Variant first = variants.get(0);
        boolean mayBeBeaten = variants.stream()
                .anyMatch(other -> other.conclusion() == Conclusion.INCONCLUSIVE
                        && Ranker.CHEAPEST_FIRST.compare(other, first) < 0);
        return first.conclusion() == Conclusion.PASSED && !mayBeBeaten ? Optional.of(first) : Optional.empty();
    }

    /** It has passed if there is a {@link #best()}, and has failed if every variant has. */
    @Override
    public Conclusion conclusion() {
        Conclusion first = variants.get(0).conclusion();
        return first == Conclusion.PASSED && best().isEmpty() ? Conclusion.INCONCLUSIVE : first;
    }

    /** The gaps of all variants, each once. */
    public List<ListedGap> gaps() {
        return ranker.gaps();
    }

    @Override
    public Summary summary() {
        return RankingText.summary(this);
    }

    @Override
    public String toText(TextOption... options) {
        return SummaryText.of(summary(), options);
    }

    @Override
    public String toJson() {
        return RankingJson.write(this);
    }

    @Override
    public String toString() {
        return toText();
    }
}
