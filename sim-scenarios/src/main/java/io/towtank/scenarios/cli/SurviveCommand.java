package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "survive",
        description = "Lose each node or zone in turn, and show the workloads that do not come back.",
        sortOptions = false)
final class SurviveCommand extends QuestionCommand {
    @Option(names = "--lose", paramLabel = "PART", description = "node (the default), zone, group, or a label's key.")
    String part = "node";

    @Option(names = "--drain", description = "Drain the nodes, as for maintenance, instead of failing them.")
    boolean drain;

    @Option(names = "--threads", paramLabel = "N", description = "Play this many losses at once (default: all cores).")
    @Nullable
    Integer threads;

    SurviveCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int answer(Scenario scenario, long chosenSeed) throws IOException {
        WhatIf seeded = WhatIf.of(scenario).withSeed(chosenSeed);
        Survival survival;
        try (ProgressBar bar = new ProgressBar(terminal)) {
            WhatIf question = (threads == null ? seeded : seeded.withThreads(threads))
                    .withProgress(share -> bar.update(share, () -> (int) (share * 100) + "% of the losses"));
            survival = drain ? question.surviveDrain(part) : question.survive(part);
        }
        terminal.print(output.isJson() ? survival.toJson() + "\n" : survival.toText(terminal.text(all)));
        return survival.survived() ? Exit.HELD : Exit.FAILED;
    }
}
