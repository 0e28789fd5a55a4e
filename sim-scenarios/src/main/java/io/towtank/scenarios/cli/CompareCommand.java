package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Ranking;
import io.towtank.scenarios.explore.Sweep;
import io.towtank.scenarios.report.Answer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "compare",
        description = "Play variants with the same seeds: several files side by side, or a grid of values, ranked.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # What does a third node buy, and cost?",
            "  towtank compare two-node-cascade three-nodes-end-the-cascade --seeds 1..20",
            "  # The fewest nodes with which the checks hold",
            "  towtank compare outage.yaml --vary 'nodeGroups[0].size=3,4,5'"
        })
final class CompareCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            completionCandidates = BundledNames.class,
            description = ScenarioOptions.FILE + " With --merge: the shards' JSON.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--vary",
            paramLabel = "PATH=A,B,C",
            description = "Try each of these values, in the Scenario's spec, or with KIND/NAME:PATH in an object.")
    List<String> axes = new ArrayList<>();

    @Mixin
    SweepOptions sweeps = new SweepOptions("1..100");

    @Mixin
    ShardOptions shards = new ShardOptions();

    @Mixin
    ScenarioOptions scenarios = new ScenarioOptions();

    @Mixin
    ReportOption report = new ReportOption();

    @Mixin
    AnswerOptions output = new AnswerOptions();

    @Spec
    CommandSpec command = CommandSpec.create();

    private final Terminal terminal;

    CompareCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Answer answer = shards.merge ? merged() : played();
        report.write(answer);
        return output.print(answer, terminal, sweeps.all);
    }

    private Answer merged() throws IOException {
        ShardOptions.refuseOptionsForPlaying(command);
        report.claim(() -> new OutputFiles(List.of()));
        return Ranking.merge(ShardFiles.read(files, terminal.in(), Ranking::fromJson));
    }

    private Answer played() throws IOException {
        if (axes.isEmpty() == (files.size() == 1)) {
            throw new BadInputException("compare takes either several FILEs, or one FILE and --vary");
        }
        if (axes.isEmpty() && !shards.shard.equals("0/1")) {
            throw new BadInputException("--shard needs --vary");
        }
        Sweep sweep = sweeps.sweep().withShard(shards.shard);
        List<Scenario> variants =
                files.stream().map(file -> scenarios.load(file, terminal)).toList();
        report.claim(() -> scenarios.outputs(files.get(0), variants.get(0)));
        return SweepOptions.withProgressBar(
                sweep,
                terminal,
                "comparing",
                each -> axes.isEmpty()
                        ? each.compare(variants)
                        : each.vary(variants.get(0), axes.toArray(String[]::new)));
    }
}
