package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.explore.Exploration;
import io.towtank.scenarios.explore.Shrunk;
import io.towtank.scenarios.explore.Sweep;
import io.towtank.scenarios.report.format.JsonReport;
import io.towtank.scenarios.report.format.Style;
import io.towtank.scenarios.support.OutputKind;
import io.towtank.scenarios.support.WholeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explore",
        description = "Play a scenario with many seeds, and group the runs by outcome.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # How often does a kubelet refuse a pod?",
            "  towtank explore max-pods-static-pod-race --invariant no-rejections",
            "  # Hunt for a rare failure, and keep the smallest file that shows it",
            "  towtank explore outage.yaml --hunt --seeds 1..5000 --shrink small.yaml",
            "  # Share the seeds among machines, and join what they found",
            "  towtank explore outage.yaml --shard 0/2 -o json > 0.json",
            "  towtank explore --merge 0.json 1.json"
        })
final class ExploreCommand implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            completionCandidates = BundledNames.class,
            description = ScenarioOptions.FILE + " With --merge: the shards' JSON.")
    List<String> files = new ArrayList<>();

    @Mixin
    SweepOptions sweeps = new SweepOptions("1..1000");

    @Option(
            names = "--shrink",
            paramLabel = "OUT.yaml",
            description = "Write the smallest scenario found that fails as the first failure does.")
    @Nullable
    Path shrink;

    @Mixin
    ShardOptions shards = new ShardOptions();

    @Mixin
    ScenarioOptions scenarios = new ScenarioOptions();

    @Mixin
    AnswerOptions output = new AnswerOptions();

    @Spec
    CommandSpec command = CommandSpec.create();

    private final Terminal terminal;

    ExploreCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (shards.merge) {
            ShardOptions.refuseOptionsForPlaying(command);
            return show(Exploration.merge(ShardFiles.read(files, terminal.in(), Exploration::fromJson)));
        }
        if (files.size() > 1) {
            throw new BadInputException(
                    "explore takes one FILE; add documents with --with, or join shards with --merge");
        }
        Sweep sweep = sweeps.sweep().withShard(shards.shard);
        Scenario scenario = load(files.get(0));
        WholeFile target = shrink == null
                ? null
                : scenarios.outputs(files.get(0), scenario).claim(shrink, OutputKind.SHRUNK);
        Exploration exploration =
                SweepOptions.withProgressBar(sweep, terminal, "exploring", each -> each.explore(scenario));
        int status = show(exploration);
        if (target != null) {
            printNotice(
                    exploration.conclusiveFailures().isEmpty()
                            ? "Nothing failed, so nothing was shrunk.\n"
                            : shrink(sweep, scenario, exploration, target));
        }
        return status;
    }

    private Scenario load(String file) throws IOException {
        try {
            return scenarios.load(file, terminal);
        } catch (BadInputException problem) {
            if (output.isJson()) {
                JsonReport.writeError(file, Terminal.describe(problem), terminal.out());
            }
            throw problem;
        }
    }

    private int show(Exploration exploration) throws IOException {
        return output.print(exploration, terminal, sweeps.all);
    }

    private String shrink(Sweep sweep, Scenario scenario, Exploration exploration, WholeFile target)
            throws IOException {
        long seed = exploration.conclusiveFailures().get(0).seed();
        Shrunk shrunk = SweepOptions.withProgressBar(sweep, terminal, "shrinking", each -> each.shrink(scenario, seed));
        target.write(OutputKind.SHRUNK_HEADING + "\n" + shrunk.yaml());
        Scenario written = scenarios.loadWritten(target.path());
        return "Shrunk to " + Style.safe(written.file()) + ": objects "
                + shrunk.before().objects() + " to "
                + shrunk.after().objects() + ", steps " + shrunk.before().steps() + " to "
                + shrunk.after().steps()
                + (shrunk.isComplete() ? "" : "; the search stopped at its limit, so shrink that file again") + ".\n"
                + "Replay: " + Style.safe(written.replayCommand(written.seed()).orElseThrow()) + "\n";
    }

    /** What is meant for a program has the standard output to itself. */
    private void printNotice(String text) throws IOException {
        if (output.format != AnswerOptions.Format.TEXT) {
            terminal.err().print(text);
        } else {
            terminal.print("\n" + text);
        }
    }
}
