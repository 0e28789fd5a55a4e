package io.towtank.scenarios.rewind;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each of many runs the same start. It builds one for each thread, and rewinds it between runs where it can. */
public final class Rewinder<T> {
    /** Saving a start costs about as much as building it a few times. */
    private static final int FEWEST_RUNS = 6;

    private record Saved<T>(T start, Checkpoint checkpoint) {}

    private final Supplier<T> builder;
    private final Queue<Saved<T>> idle = new ConcurrentLinkedQueue<>();
    private volatile boolean saves;

    /** The builder must give an equal start each time, which shares nothing mutable with the others. */
    public Rewinder(Supplier<T> builder, int runsForEachThread) {
        this.builder = builder;
        this.saves = runsForEachThread >= FEWEST_RUNS;
    }

    /** Plays one run. Its result must keep nothing mutable of the start. */
    public <R> R use(Function<T, R> run) {
        Saved<T> saved = idle.poll();
        if (saved != null) {
            saved.checkpoint.rewind();
        } else {
            T start = builder.get();
            saved = saves ? save(start) : null;
            if (saved == null) {
                return run.apply(start);
            }
        }
        R result = run.apply(saved.start);
        idle.add(saved);
        return result;
    }

    private @Nullable Saved<T> save(T start) {
        try {
            return new Saved<>(start, Checkpoint.of(start));
        } catch (Checkpoint.UnknownStateException unknown) {
            saves = false;
            return null;
        }
    }
}
