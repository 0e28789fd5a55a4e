package io.towtank.bench.real;

import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Holds the end of a real run to the ends of Towtank's seeds, and tells a difference from chance. */
final class Comparison {
    /** A real run that fell further behind its schedule may differ for that reason alone. */
    private static final long MOST_LAG = 2 * Times.SECOND;

    /** The share of seeds with an end of their own estimates how likely an unseen end is (Good and Turing). */
    private static final double MOST_UNSEEN_SHARE = 0.01;

    private static final int ENDS_SHOWN = 3;

    enum Verdict {
        AGREES(0),
        DIFFERS(1),
        INCONCLUSIVE(4);

        final int exitStatus;

        Verdict(int exitStatus) {
            this.exitStatus = exitStatus;
        }
    }

    private final RealRun.End real;
    private final List<Outcome> simulated;

    /** Plays more seeds until one ends as the real run did. */
    Comparison(RealRun.End real, SimulatedRuns seeds) {
        this.real = real;
        while (!seeds.outcomes().contains(real.outcome()) && seeds.hasMore()) {
            seeds.playMore();
        }
        this.simulated = seeds.outcomes();
    }

    private List<String> unmatched() {
        Set<String> subjects = new TreeSet<>(real.outcome().subjects().keySet());
        simulated.forEach(outcome -> subjects.addAll(outcome.subjects().keySet()));
        return subjects.stream()
                .filter(subject -> !ends(subject).containsKey(real.outcome().get(subject)))
                .toList();
    }

    private Map<String, Long> ends(String subject) {
        return simulated.stream()
                .collect(Collectors.groupingBy(outcome -> outcome.get(subject), TreeMap::new, Collectors.counting()));
    }

    private boolean variesWidely(String subject) {
        return Collections.frequency(ends(subject).values(), 1L) > MOST_UNSEEN_SHARE * simulated.size();
    }

    Verdict verdict() {
        if (!real.refusals().isEmpty()) {
            return Verdict.DIFFERS;
        }
        List<String> unmatched = unmatched();
        if (unmatched.isEmpty()) {
            return Verdict.AGREES;
        }
        return real.lag() > MOST_LAG || unmatched.stream().allMatch(this::variesWidely)
                ? Verdict.INCONCLUSIVE
                : Verdict.DIFFERS;
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>(real.refusals());
        for (String subject : unmatched()) {
            lines.add(subject + (variesWidely(subject) ? ", which may be chance" : ""));
            lines.add("  real:    " + real.outcome().get(subject));
            ends(subject).entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(ENDS_SHOWN)
                    .forEach(end -> lines.add("  Towtank: " + end.getKey() + " (" + end.getValue() + " of "
                            + simulated.size() + " seeds)"));
        }
        lines.add(verdict() + ": " + summary());
        return lines;
    }

    private String summary() {
        int same = Collections.frequency(simulated, real.outcome());
        String seeds = " of " + simulated.size() + " seeds";
        return switch (verdict()) {
            case AGREES ->
                same > 0
                        ? same + seeds + " end as the real run did."
                        : "each part ends as in the real run on some" + seeds + ", though no one seed has them all.";
            case DIFFERS ->
                (real.refusals().isEmpty()
                                ? "none" + seeds + " ends as the real run did."
                                : "the real side refused what Towtank accepts.")
                        + " Play it again before you rely on that.";
            case INCONCLUSIVE ->
                real.lag() > MOST_LAG
                        ? "the real run fell " + Durations.format(Times.truncate(real.lag()))
                                + " behind. Play it on a quieter machine."
                        : "the ends" + seeds + " vary too widely to tell a difference from chance.";
        };
    }
}
