package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.WhatIfReport;
import io.towtank.scenarios.whatif.Capacity;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description = "Count how many more of a pod fit, and say what stops the next one.",
        sortOptions = false)
final class CapacityCommand extends QuestionCommand {
    @Option(
            names = "--workload",
            required = true,
            paramLabel = "FILE",
            description = "A file with one pod, or one workload with a pod template; - for standard input.")
    String workload = "";

    CapacityCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int answer(Scenario scenario, long chosenSeed) throws IOException {
        Capacity capacity = Capacity.of(scenario, scenarios.documents(workload, terminal), workload, chosenSeed);
        terminal.print(
                output.isJson()
                        ? WhatIfReport.json(capacity) + "\n"
                        : WhatIfReport.text(capacity, terminal.style(), all));
        return Exit.HELD;
    }
}
