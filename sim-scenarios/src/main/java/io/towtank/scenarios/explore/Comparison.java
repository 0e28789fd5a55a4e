package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.explore.Exploration.Warning;
import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.report.format.Summary;
import io.towtank.scenarios.support.Seeds;
import java.util.List;
import java.util.Map;

/** Variants of a cluster side by side, each played with the same seeds. */
public final class Comparison implements Answer {
    /**
     * The results of one scenario.
     *
     * @param measures the means over the seeds. A measure is absent where no run had anything to measure.
     * @param differences the means of its measures less the first variant's, seed by seed; empty for the first
     * @param failedChecks in the order in which they first failed. Like the measures they are the model's, so they include those on which a gap bears.
     * @param warnings the first 100 different ones
     * @param conclusion the answer of its runs together. Every gap bears on the measures, so any makes it
     *     inconclusive.
     */
    public record Variant(
            Scenario scenario,
            Map<Measure, Estimate> measures,
            Map<Measure, Estimate> differences,
            List<FailedCheck> failedChecks,
            List<Warning> warnings,
            Conclusion conclusion,
            List<ListedGap> gaps) {

        @Override
        public String toString() {
            return scenario.name() + ": " + measures;
        }
    }

    /**
     * A check that failed in some runs.
     *
     * @param count in how many runs it failed
     * @param firstSeed the lowest seed among them
     */
    public record FailedCheck(String title, int count, long firstSeed) {

        @Override
        public String toString() {
            return title + " failed in " + count + " runs, from seed " + firstSeed;
        }
    }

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

    @Override
    public Conclusion conclusion() {
        return variants.stream().map(Variant::conclusion).reduce(Conclusion.UNCHECKED, Conclusion::and);
    }

    /** The gaps of all variants, each once. */
    public List<ListedGap> gaps() {
        return variants.stream().map(variant -> variant.gaps).reduce(List.of(), ListedGap::merged);
    }

    /** Whether no check failed in any run, and no gap bears on the measures. */
    public boolean passed() {
        return conclusion().isClear();
    }

    @Override
    public Summary summary() {
        return new ComparisonText(seeds, variants, gaps()).summary(conclusion());
    }

    @Override
    public String toJson() {
        return ComparisonJson.write(this, seeds);
    }

    @Override
    public String toText(TextOption... options) {
        return new ComparisonText(seeds, variants, gaps(), options).toString();
    }

    @Override
    public String toString() {
        return toText();
    }
}
