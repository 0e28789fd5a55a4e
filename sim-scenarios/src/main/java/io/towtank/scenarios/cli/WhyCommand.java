package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Why;
import io.towtank.scenarios.report.format.GapReport;
import io.towtank.scenarios.report.format.Style;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Tell why a pod, a node, a workload or a Service is in its state.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # At the end of the run",
            "  towtank why max-pods-static-pod-race pod/busybox-3",
            "  # At a moment of it, in another namespace",
            "  towtank why outage.yaml deployment/web -n shop --at 5m"
        })
final class WhyCommand extends QuestionCommand {
    @Parameters(
            index = "1",
            paramLabel = "TARGET",
            description = "pod/NAME, deployment/NAME, service/NAME, or another KIND/NAME.")
    String target = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "The target's namespace (default: default).")
    @Nullable
    String namespace;

    @Option(names = "--at", paramLabel = "TIME", description = "Explain its state at this time, such as 90s or 36h.")
    @Nullable
    String at;

    @Mixin
    OutputOptions output = new OutputOptions();

    WhyCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    int answer(Scenario scenario, long chosenSeed) throws IOException {

        Duration until = at == null ? null : OptionValues.duration("--at", at);
        Play play = scenario.start(chosenSeed);
        Key<?> named = Keys.parse(target, play.simulation().server().kinds());
        Key<?> key = namespace == null ? named : named.kind().key(namespace, named.name());
        if (!key.equals(named) && target.indexOf('/') != target.lastIndexOf('/')) {
            throw new BadInputException(target + " names another namespace than --namespace " + namespace);
        }
        Conclusion checks = Conclusion.UNCHECKED;
        List<ListedGap> onChecks = List.of();
        if (until == null) {
            Result result = play.finish();
            checks = result.conclusion();
            onChecks = result.gaps().stream().filter(ListedGap::bears).toList();
        } else {
            Duration whole = scenario.duration().orElse(until);
            if (until.compareTo(whole) > 0) {
                throw new BadInputException(
                        "--at " + at + " is after the scenario's end, at " + Durations.format(whole.toNanos()));
            }
            play.simulation().runFor(until);
        }
        Why why = Why.of(play.simulation(), key);
        terminal.print(output.isJson() ? why.toJson() + "\n" : why.toText(terminal.text(all)));
        List<ListedGap> gaps = checks == Conclusion.INCONCLUSIVE ? ListedGap.merged(why.gaps(), onChecks) : why.gaps();
        play.simulation().warnings().stream()
                .filter(GapReport.isBesides(gaps))
                .forEach(warning -> terminal.err().println(Style.safe("warning: " + warning)));
        List<ListedGap> untold = gaps.stream()
                .filter(gap -> output.isJson() || !why.gaps().contains(gap))
                .toList();
        terminal.err().print(GapReport.text(untold, Style.PLAIN, all));
        if (checks == Conclusion.FAILED) {
            terminal.err().println("A check of this run failed; towtank run shows which.");
        } else if (!gaps.isEmpty()) {
            terminal.err().println(GapReport.inconclusive(gaps, "this run", Style.PLAIN));
        }
        return Exit.of(gaps.isEmpty() ? checks : checks.and(Conclusion.INCONCLUSIVE));
    }
}
