package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that puts a question to the cluster of one FILE. */
abstract class QuestionCommand implements Callable<Integer> {
    final Terminal terminal;

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            completionCandidates = BundledNames.class,
            description = ScenarioOptions.FILE)
    String file = "";

    @Mixin
    SeedOption seed = new SeedOption();

    @Option(names = "--all", description = "Show every line, however many there are.")
    boolean all;

    @Mixin
    ScenarioOptions scenarios = new ScenarioOptions();

    QuestionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Prints the answer, and returns the exit status. */
    abstract int answer(Scenario scenario, long chosenSeed) throws IOException;

    @Override
    public final Integer call() throws IOException {
        Scenario scenario = scenarios.load(file, terminal);
        return answer(scenario, seed.of(scenario));
    }
}
