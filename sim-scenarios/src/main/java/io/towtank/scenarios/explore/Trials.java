package io.towtank.scenarios.explore;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Holds;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out whether smaller scenarios still fail as the original did, within a budget that is the same everywhere. */
final class Trials {
    /** The budget counts timers and journal entries, and lasts some minutes on one core. */
    private static final long BUDGET = 100_000_000;

    private static final long COST_OF_STARTING = 200;

    /** A draft gets as many seeds as the last needed for this many failures, so an equal one is missed 1 time in 150. */
    private static final int HITS_FOR_A_RATE = 5;

    private static final int MIN_TRIES = 16;

    /** One run of a draft. Its failure is {@code null} unless it failed in the same way. */
    record Trial(long seed, @Nullable Verdict failure, int holds, long cost) {}

    final Scenario original;
    final Trial first;

    private final Sweep sweep;
    private final FailureSignature signature;
    private final Runnable onRun;
    private int tries = MIN_TRIES;
    private int searched;
    private long spent;

    Trials(Sweep sweep, Scenario original, long seed, Runnable onRun) {
        this.sweep = sweep;
        this.original = original;
        this.onRun = onRun;
        Result result = original.play(seed);
        this.signature = FailureSignature.of(FailureSignature.firstFailure(result), result);
        this.first = judge(result);
    }

    boolean isSpent() {
        return spent > BUDGET;
    }

    /** A run of those documents that fails in the same way: with that seed, or else with one of the sweep's. */
    Optional<Trial> find(List<Document> documents, long seed) {
        try {
            Scenario scenario = original.withOnly(documents);
            Trial trial = charged(judge(scenario.play(seed)));
            return trial.failure() != null
                    ? Optional.of(trial)
                    : search(scenario, tries, 1).stream().findFirst();
        } catch (BadInputException broken) {
            // The draft is invalid, since what remains refers to something that was removed.
            spent += COST_OF_STARTING + documents.size();
            return Optional.empty();
        }
    }

    /** Measures how rare the failure is, and returns the failing run with the fewest deliveries held back. */
    Trial calibrate(List<Document> documents, Trial known) {
        List<Trial> hits = new ArrayList<>(List.of(known));
        try {
            List<Trial> found = search(original.withOnly(documents), sweep.size(), HITS_FOR_A_RATE);
            tries = found.size() < HITS_FOR_A_RATE ? sweep.size() : Math.max(MIN_TRIES, searched);
            hits.addAll(found);
        } catch (BadInputException forSomeSeed) {
            tries = MIN_TRIES;
        }
        return hits.stream().min(Comparator.comparingInt(Trial::holds)).orElseThrow();
    }

    private List<Trial> search(Scenario scenario, int most, int wanted) {
        List<Trial> hits = new ArrayList<>();
        searched = 0;
        sweep.play(most, seed -> judge(Sweep.finish(scenario, scenario.start(seed))), trial -> {
            searched++;
            if (charged(trial).failure() != null) {
                hits.add(trial);
            }
            return hits.size() < wanted && !isSpent();
        });
        return hits;
    }

    private Trial charged(Trial trial) {
        spent += trial.cost();
        onRun.run();
        return trial;
    }

    Trial judge(Result result) {
        Verdict same = result.conclusiveFailures().stream()
                .filter(verdict -> signature.recursIn(FailureSignature.of(verdict, result)))
                .findFirst()
                .orElse(null);
        long cost = COST_OF_STARTING
                + result.simulation().service(EventLoop.class).handled()
                + result.simulation().journal().lastId();
        return new Trial(
                result.seed(),
                same,
                result.simulation().service(Holds.class).all().size(),
                cost);
    }
}
