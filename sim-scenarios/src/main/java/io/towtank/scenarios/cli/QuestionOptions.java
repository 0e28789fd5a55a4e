package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What the commands that put a question to a cluster have in common. */
final class QuestionOptions {
    @Parameters(paramLabel = "FILE", description = ScenarioOptions.FILE)
    String file = "";

    @Option(names = "--seed", paramLabel = "N", description = "Use this seed instead of the scenario's own.")
    @Nullable
    Long seed;

    @Option(names = "--all", description = "Show every row, however many there are.")
    boolean all;

    long seedOf(Scenario scenario) {
        return seed == null ? scenario.seed() : seed;
    }
}
