package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "survive",
        description = "Lose each node or zone in turn, and show the workloads that do not come back.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # cluster.yaml is what kubectl get -o yaml printed",
            "  towtank survive cluster.yaml --lose zone",
            "  # Can each node be drained?",
            "  towtank survive cluster.yaml --drain"
        })
final class SurviveCommand extends QuestionCommand {
    static final class Parts implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("node", "zone", "group").iterator();
        }
    }

    @Option(
            names = "--lose",
            paramLabel = "PART",
            completionCandidates = Parts.class,
            description = "node (the default), zone, group, or a label's key.")
    String part = "node";

    @Option(names = "--drain", description = "Drain the nodes, as for maintenance, instead of failing them.")
    boolean drain;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Play this many losses at once (default: one for each core).")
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
