package io.towtank.scenarios.cli;

import io.towtank.scenarios.explore.Sweep;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that play many seeds. */
final class SweepOptions {
    @Option(names = "--seeds", paramLabel = "A..B", description = "Play these seeds (default: ${DEFAULT-VALUE}).")
    String seeds;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Play this many runs at once (default: one for each core).")
    @Nullable
    Integer threads;

    @Option(names = "--all", description = "Show every line, however many there are.")
    boolean all;

    SweepOptions(String usualSeeds) {
        this.seeds = usualSeeds;
    }

    Sweep sweep() {
        return threads == null ? Sweep.of(seeds) : Sweep.of(seeds).withThreads(threads);
    }

    static <T> T withProgressBar(Sweep sweep, Terminal terminal, String doing, Function<Sweep, T> work) {
        try (ProgressBar bar = new ProgressBar(terminal)) {
            return work.apply(sweep.withProgress(share ->
                    bar.update(share, () -> share < 0 ? doing : doing + ", " + (int) (100 * share) + "%")));
        }
    }
}
