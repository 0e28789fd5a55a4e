package io.towtank.scenarios.explore;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.report.format.Summary;
import java.util.List;
import java.util.Optional;

/** What came of playing one scenario with many seeds. */
public final class Exploration implements Answer {

    /** A run that did not pass. */
    public static final class Failure {
        private final long seed;
        private final Conclusion conclusion;
        private final String text;

        Failure(long seed, Conclusion conclusion, String text) {
            this.seed = seed;
            this.conclusion = conclusion;
            this.text = text;
        }

        /** The seed that plays it again. */
        public long seed() {
            return seed;
        }

        /** Failed or inconclusive. */
        public Conclusion conclusion() {
            return conclusion;
        }

        /** The check that failed first in it, or else an inconclusive one, with what was found when. */
        public String text() {
            return text;
        }

        @Override
        public String toString() {
            return "seed " + seed + ": " + text;
        }
    }

    /**
     * Runs that failed the same checks, and ended with as many pods and nodes of each status.
     *
     * @param count how many runs ended so
     * @param firstSeed the lowest seed among them
     * @param summary those checks and numbers
     */
    public record Outcome(int count, long firstSeed, Conclusion conclusion, String summary) {

        /** Whether no check failed in them, and no gap bears on any. */
        public boolean passed() {
            return conclusion.isClear();
        }

        @Override
        public String toString() {
            return count + " runs, from seed " + firstSeed + ": " + summary;
        }
    }

    /**
     * A warning of one run or more.
     *
     * @param firstSeed the lowest seed that gave it
     * @param text as in that run's {@link io.towtank.scenarios.Result#warnings()}
     */
    public record Warning(long firstSeed, String text) {

        @Override
        public String toString() {
            return text + " (first in seed " + firstSeed + ")";
        }
    }

    final SweepInput subject;
    final RunTotals totals;

    Exploration(SweepInput subject, RunTotals totals) {
        this.subject = subject;
        this.totals = totals;
    }

    /**
     * Reads what {@link #toJson()} wrote.
     *
     * @param origin what messages call the text
     * @throws BadInputException if it is something else
     */
    public static Exploration fromJson(String text, String origin) {
        return ExplorationJson.read(text, origin);
    }

    /**
     * Joins all shards of a sweep, in any order, into what the whole sweep gives.
     *
     * @throws BadInputException if one is missing or comes twice, or if they are not of one sweep
     */
    public static Exploration merge(List<Exploration> shards) {
        SweepInput whole =
                SweepInput.merge(shards.stream().map(shard -> shard.subject).toList());
        RunTotals sum = new RunTotals();
        shards.forEach(shard -> sum.add(shard.totals));
        return new Exploration(whole, sum);
    }

    /** How many seeds were played. */
    public int runs() {
        return totals.runs();
    }

    /** The answer of all runs together. */
    @Override
    public Conclusion conclusion() {
        return outcomes().stream().map(Outcome::conclusion).reduce(Conclusion.UNCHECKED, Conclusion::and);
    }

    /** Whether no run failed or was inconclusive. */
    public boolean passed() {
        return conclusion().isClear();
    }

    /** The gaps of all runs, each once: the first 1,000, of which those that bear come first. */
    public List<ListedGap> gaps() {
        return totals.gaps();
    }

    /** The runs that keep it from passing: the failed ones and then the inconclusive, each in order of their seeds. */
    public List<Failure> failures() {
        return totals.failures();
    }

    /** Those of the {@link #failures()} with a failed check on which no gap bears. */
    public List<Failure> conclusiveFailures() {
        return failures().stream()
                .filter(failure -> failure.conclusion() == Conclusion.FAILED)
                .toList();
    }

    int runsThatAre(Conclusion conclusion) {
        return outcomes().stream()
                .filter(outcome -> outcome.conclusion() == conclusion)
                .mapToInt(Outcome::count)
                .sum();
    }

    /** The commonest first. */
    public List<Outcome> outcomes() {
        return totals.outcomes();
    }

    /** The first 100 different ones. */
    public List<Warning> warnings() {
        return totals.warnings();
    }

    /** The share of runs that fail. It is empty for a hunt, whose runs are far from typical, if a run is inconclusive, and if nothing was checked. */
    public Optional<Estimate> failureRate() {
        return subject.hunted() || conclusion() == Conclusion.UNCHECKED || runsThatAre(Conclusion.INCONCLUSIVE) > 0
                ? Optional.empty()
                : Optional.of(Estimate.ofShare(failures().size(), runs()));
    }

    /** The shell command that plays the first failure again; empty without one, or for a scenario changed in code. */
    public Optional<String> replayCommand() {
        return failures().stream().findFirst().flatMap(failure -> subject.replayCommand(failure.seed()));
    }

    @Override
    public Summary summary() {
        return new ExplorationText(this).summary();
    }

    @Override
    public String toJson() {
        return ExplorationJson.write(this);
    }

    @Override
    public String toText(TextOption... options) {
        return new ExplorationText(this, options).toString();
    }

    @Override
    public String toString() {
        return toText();
    }
}
