package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.whatif.Capacity;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description = "Count how many more of a pod fit, and say what stops the next one.",
        sortOptions = false,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # cluster.yaml is what kubectl get -o yaml printed",
            "  towtank capacity cluster.yaml --workload web.yaml"
        })
final class CapacityCommand extends QuestionCommand {
    @Option(
            names = "--workload",
            required = true,
            paramLabel = "FILE",
            description = "A file with one pod, or one workload with a pod template; - for standard input.")
    String workload = "";

    @Mixin
    OutputOptions output = new OutputOptions();

    CapacityCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int answer(Scenario scenario, long chosenSeed) throws IOException {
        Capacity capacity =
                WhatIf.of(scenario).withSeed(chosenSeed).capacity(scenarios.documents(workload, terminal), workload);
        terminal.print(output.isJson() ? capacity.toJson() + "\n" : capacity.toText(terminal.text(all)));
        return Exit.of(capacity.conclusion());
    }
}
