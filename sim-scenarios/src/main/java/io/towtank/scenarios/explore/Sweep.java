package io.towtank.scenarios.explore;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.support.Parallel;
import io.towtank.scenarios.support.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A range of seeds to play scenarios with, on all cores. It is immutable, and no answer depends on the number of threads.
 *
 * <pre>{@code Exploration found = Sweep.of(1, 1000).explore(scenario.withInvariant("no-rejections"));}</pre>
 */
public final class Sweep {
    private final Seeds seeds;
    private final int threads;
    private final DoubleConsumer progress;

    private Sweep(Seeds seeds, int threads, DoubleConsumer progress) {
        this.seeds = seeds;
        this.threads = threads;
        this.progress = progress;
    }

    /** Those two seeds and all between them, at most 10,000,000. */
    public static Sweep of(long first, long last) {
        return of(new Seeds(first, last, 0, 1));
    }

    /** The seeds of a range that is written as {@code 1..1000}. */
    public static Sweep of(String range) {
        return of(Seeds.parse(range));
    }

    private static Sweep of(Seeds seeds) {
        return new Sweep(seeds, Runtime.getRuntime().availableProcessors(), share -> {});
    }

    /** One shard of the range, written as {@code 0/4} to {@code 3/4}. The seeds are dealt out among them in turn. */
    public Sweep withShard(String indexOfCount) {
        return new Sweep(seeds.shard(indexOfCount), threads, progress);
    }

    /** How many runs are played, and so held in memory, at once. The default is one for each core. */
    public Sweep withThreads(int count) {
        return new Sweep(seeds, Parallel.requireThreads(count), progress);
    }

    /** Tells the listener, on the caller's thread and after each run, the share that is done; or -1 if that is unknown. */
    public Sweep withProgress(DoubleConsumer listener) {
        return new Sweep(seeds, threads, listener);
    }

    /** Plays every seed, and groups the runs by outcome. */
    public Exploration explore(Scenario scenario) {
        SweepInput input = SweepInput.of(scenario, seeds);
        RunTotals totals = new RunTotals();
        play(seed -> RunTotals.of(finish(scenario, scenario.start(seed))), run -> {
            totals.add(run);
            progress.accept((double) totals.runs() / seeds.count());
            return true;
        });
        return new Exploration(input, totals);
    }

    /** Plays every variant with every seed, and measures the runs. The first variant is the baseline. */
    public Comparison compare(List<Scenario> variants) {
        if (variants.size() < 2 || seeds.count() == 0) {
            throw new BadInputException("a comparison needs at least two scenarios and one seed");
        }
        List<VariantSums> sums = VariantSums.of(variants.size());
        measure(variants, readings -> {
            for (int i = 0; i < sums.size(); i++) {
                sums.get(i).add(readings.get(i), readings.get(0));
            }
        });
        return new Comparison(
                seeds,
                IntStream.range(0, sums.size())
                        .mapToObj(index -> sums.get(index).variant(variants.get(index), index == 0))
                        .toList());
    }

    /**
     * Plays every combination of the values with every seed, and ranks them. A scenario without checks is held to
     * {@code no-downtime}, and to serving all its workloads and load.
     *
     * @param axes each as in {@code nodeGroups[name=pool].size=3,4,5} for the Scenario's {@code spec}, or
     *     {@code deployment/web:spec.replicas=2,3} for an object; at most 1,000 combinations
     */
    public Ranking vary(Scenario scenario, String... axes) {
        Grid grid = Grid.of(scenario, List.of(axes));
        Ranker ranker = new Ranker(SweepInput.of(scenario, seeds).varying(List.of(axes)), grid.cells());
        measure(grid.variants(), ranker::add);
        return new Ranking(ranker);
    }

    /** Hands over each seed's runs of all variants, in order. Each run is a task, so that few seeds fill the cores too. */
    private void measure(List<Scenario> variants, Consumer<List<MeasureCollector.Measurements>> taker) {
        long runs = (long) seeds.count() * variants.size();
        if (runs > Integer.MAX_VALUE) {
            throw new BadInputException(runs + " runs are more than the limit of " + Integer.MAX_VALUE);
        }
        List<MeasureCollector.Measurements> readings = new ArrayList<>();
        AtomicLong done = new AtomicLong();
        Parallel.inOrder(
                (int) runs,
                threads,
                index -> MeasureCollector.measure(
                        variants.get(index % variants.size()), seeds.get(index / variants.size())),
                reading -> {
                    readings.add(reading);
                    if (readings.size() == variants.size()) {
                        taker.accept(List.copyOf(readings));
                        readings.clear();
                    }
                    progress.accept((double) done.incrementAndGet() / runs);
                    return true;
                });
    }

    /**
     * Looks for the smallest scenario that fails as that seed first does. It tries this sweep's seeds on the way.
     *
     * @throws IllegalArgumentException if the seed does not fail
     */
    public Shrunk shrink(Scenario scenario, long seed) {
        return new Shrinker(new Trials(this, scenario, seed, () -> progress.accept(-1))).shrink();
    }

    int size() {
        return seeds.count();
    }

    /** Passes each seed's result to the consumer, in order, until the consumer returns false. */
    <R> void play(LongFunction<R> run, Predicate<R> consumer) {
        play(seeds.count(), run, consumer);
    }

    <R> void play(int most, LongFunction<R> run, Predicate<R> consumer) {
        Parallel.inOrder(Math.min(most, seeds.count()), threads, index -> run.apply(seeds.get(index)), consumer);
    }

    /** An error during a run may occur for this seed alone, so the message names the seed. */
    static Result finish(Scenario scenario, Play play) {
        long seed = play.simulation().seed();
        try {
            return play.finish();
        } catch (BadInputException problem) {
            throw new BadInputException(problem.problem() + " (seed " + seed + ")")
                    .under(problem.field())
                    .at(problem.position() == null ? Position.of(scenario.file()) : problem.position());
        } catch (RuntimeException fault) {
            throw new IllegalStateException(scenario.name() + ", seed " + seed + ": " + fault, fault);
        }
    }
}
