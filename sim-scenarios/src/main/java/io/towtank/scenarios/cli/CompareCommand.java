package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Comparison;
import io.towtank.scenarios.explore.Sweep;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description = "Play variants with the same seeds, and set their measures beside the first one's.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # What does a third node buy, and cost?",
            "  towtank compare two-node-cascade three-nodes-end-the-cascade --seeds 1..20"
        })
final class CompareCommand implements Callable<Integer> {
    @Parameters(
            arity = "2..*",
            paramLabel = "FILE",
            completionCandidates = BundledNames.class,
            description = ScenarioOptions.FILE)
    List<String> files = new ArrayList<>();

    @Mixin
    SweepOptions sweeps = new SweepOptions("1..100");

    @Mixin
    ScenarioOptions scenarios = new ScenarioOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    private final Terminal terminal;

    CompareCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Sweep sweep = sweeps.sweep();
        List<Scenario> variants =
                files.stream().map(file -> scenarios.load(file, terminal)).toList();
        Comparison comparison =
                SweepOptions.withProgressBar(sweep, terminal, "comparing", each -> each.compare(variants));
        terminal.print(output.isJson() ? comparison.toJson() + "\n" : comparison.toText(terminal.text(sweeps.all)));
        return Exit.of(comparison.conclusion());
    }
}
