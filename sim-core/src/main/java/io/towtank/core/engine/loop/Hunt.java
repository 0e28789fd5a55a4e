package io.towtank.core.engine.loop;

import io.towtank.core.engine.Range;
import io.towtank.core.engine.Rng;
import java.util.ArrayList;
import java.util.List;

/**
 * Picks the few deliveries of a run that are held back.
 *
 * <p>Probabilistic concurrency testing picks {@code d} of a run's {@code k} steps evenly. Here {@code k} is not known
 * beforehand, so the {@code n}th delivery is held with a chance of {@code d / (n + c)}. That is never less than
 * {@code d / (k + c)}, and the number of holds grows only with the logarithm of the run's length.
 */
public final class Hunt implements Holds {
    private static final int DEPTH = 3;

    /** Keeps the first deliveries from being held in nearly every run. */
    private static final int HEAD_START = 32;

    private static final Range SHORTEST = Range.ofMillis(25, 50);
    private static final int OCTAVES = 7;

    private final Rng random;
    private final List<Hold> holds = new ArrayList<>();
    private long deliveries;

    public Hunt(long seed) {
        this.random = Rng.of(seed, "towtank/hunt");
    }

    boolean picksNext() {
        return random.nextLong(HEAD_START + deliveries++) < DEPTH;
    }

    /** Each doubling of the span is as likely as the next, since the width of a race's window is not known. */
    long hold(long now, String actor, String channel) {
        long span = SHORTEST.draw(random) << random.nextInt(OCTAVES);
        holds.add(new Hold(now, span, actor, channel));
        return span;
    }

    @Override
    public List<Hold> all() {
        return List.copyOf(holds);
    }
}
