package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that play one seed. */
final class SeedOption {
    @Option(names = "--seed", paramLabel = "N", description = "Play this seed instead of the scenario's own.")
    @Nullable
    Long seed;

    long of(Scenario scenario) {
        return seed == null ? scenario.seed() : seed;
    }
}
