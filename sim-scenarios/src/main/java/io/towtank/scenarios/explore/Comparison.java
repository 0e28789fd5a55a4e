package io.towtank.scenarios.explore;

import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.explore.Exploration.Warning;
import java.util.List;
import java.util.Map;

/** Variants of a cluster side by side, each played with the same seeds. */
public final class Comparison {
    /** The results of one scenario. */
    public static final class Variant {
        private final Scenario scenario;
        private final Map<Measure, Estimate> measures;
        private final Map<Measure, Estimate> differences;
        private final List<FailedCheck> failedChecks;
        private final List<Warning> warnings;
        private final Conclusion conclusion;
        private final List<ListedGap> gaps;

        Variant(
                Scenario scenario,
                Map<Measure, Estimate> measures,
                Map<Measure, Estimate> differences,
                List<FailedCheck> failedChecks,
                List<Warning> warnings,
                Conclusion conclusion,
                List<ListedGap> gaps) {
            this.conclusion = conclusion;
            this.gaps = gaps;
            this.scenario = scenario;
            this.measures = measures;
            this.differences = differences;
            this.failedChecks = failedChecks;
            this.warnings = warnings;
        }

        /** What was played. */
        public Scenario scenario() {
            return scenario;
        }

        /** The means over the seeds. A measure is absent where no run had anything to measure. */
        public Map<Measure, Estimate> measures() {
            return measures;
        }

        /** The means of its measures less the first variant's, seed by seed; empty for the first. */
        public Map<Measure, Estimate> differences() {
            return differences;
        }

        /** In the order in which they first failed. */
        public List<FailedCheck> failedChecks() {
            return failedChecks;
        }

        /** The answer of its runs together. Every gap bears on the measures, so any makes it inconclusive. */
        public Conclusion conclusion() {
            return conclusion;
        }

        /** The first 100 different ones. */
        public List<Warning> warnings() {
            return warnings;
        }

        @Override
        public String toString() {
            return scenario.name() + ": " + measures;
        }
    }

    /** A check that failed in some runs. */
    public static final class FailedCheck {
        private final String title;
        private final int count;
        private final long firstSeed;

        FailedCheck(String title, int count, long firstSeed) {
            this.title = title;
            this.count = count;
            this.firstSeed = firstSeed;
        }

        /** As {@link io.towtank.scenarios.Verdict#title()}. */
        public String title() {
            return title;
        }

        /** In how many runs it failed. */
        public int count() {
            return count;
        }

        /** The lowest seed among them. */
        public long firstSeed() {
            return firstSeed;
        }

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

    /** What the command prints with {@code -o json}: one line, without its line break. */
    public String toJson() {
        return ComparisonJson.write(this, seeds);
    }

    /** What the command prints. */
    public String toText(TextOption... options) {
        return new ComparisonText(seeds, variants, gaps(), options).toString();
    }

    @Override
    public String toString() {
        return toText();
    }
}
