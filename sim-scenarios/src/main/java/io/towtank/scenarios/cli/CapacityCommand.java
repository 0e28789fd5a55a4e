package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.WhatIfReport;
import io.towtank.scenarios.whatif.Capacity;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description = "Count how many more of a pod fit, and say what stops the next one.",
        sortOptions = false)
final class CapacityCommand implements Callable<Integer> {
    @Option(
            names = "--workload",
            required = true,
            paramLabel = "FILE",
            description = "A file with one pod, or one workload with a pod template; - for standard input.")
    String workload = "";

    @Mixin
    QuestionOptions question = new QuestionOptions();

    @Mixin
    ScenarioOptions scenarios = new ScenarioOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    private final Terminal terminal;

    CapacityCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Scenario scenario = scenarios.load(question.file, terminal);
        Capacity capacity =
                Capacity.of(scenario, scenarios.documents(workload, terminal), workload, question.seedOf(scenario));
        terminal.print(
                output.isJson()
                        ? WhatIfReport.json(capacity) + "\n"
                        : WhatIfReport.text(capacity, terminal.style(), question.all));
        return Exit.HELD;
    }
}
