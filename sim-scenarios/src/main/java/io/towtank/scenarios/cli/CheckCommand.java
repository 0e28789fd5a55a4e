package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.change.ChangeCheck;
import io.towtank.scenarios.change.ChangeReview;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "Apply a change to a cluster over some seeds, and show what it makes worse.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # cluster.yaml is what kubectl get -o yaml printed",
            "  towtank check cluster.yaml --apply web.yaml",
            "  # What helm template prints, as a comment for its pull request",
            "  towtank check cluster.yaml --apply - --into shop -o markdown"
        })
final class CheckCommand implements Callable<Integer> {
    @Parameters(
            index = "0",
            paramLabel = "FILE",
            completionCandidates = BundledNames.class,
            description = ScenarioOptions.FILE)
    String file = "";

    /** A shell's wildcard after {@code --apply} leaves the further files here. */
    @Parameters(index = "1..*", paramLabel = "CHANGE", hidden = true)
    List<String> moreChanges = new ArrayList<>();

    @Mixin
    ScenarioOptions scenarios = new ScenarioOptions();

    @Option(
            names = "--lose",
            paramLabel = "PART",
            completionCandidates = SurviveCommand.Parts.class,
            description = "Also find what no longer survives the loss of a node, zone or group.")
    String part = "";

    @Option(
            names = "--accept",
            paramLabel = "CODE[:KIND/NAME]",
            description = "List this known finding, and do not fail for it.")
    List<String> accepted = new ArrayList<>();

    @Mixin
    DowntimeOption downtime = new DowntimeOption();

    @Mixin
    SweepOptions sweeps = new SweepOptions("1..20");

    @Mixin
    ReportOption report = new ReportOption();

    @Mixin
    AnswerOptions output = new AnswerOptions();

    private final Terminal terminal;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (scenarios.changes.isEmpty()) {
            throw new BadInputException("check needs --apply CHANGE: a file, a folder, or - for standard input");
        }
        scenarios.changes.addAll(moreChanges);
        Scenario cluster = scenarios.loadUnchanged(file, terminal);
        ManifestChange change = scenarios.change(file, terminal);
        report.claim(() -> scenarios.outputs(file, cluster));
        ChangeCheck check = ChangeCheck.of(cluster)
                .withSeeds(sweeps.seeds)
                .withAllowedDowntime(downtime.allowed())
                .withLoss(part);
        for (String finding : accepted) {
            check = check.withAccepted(finding);
        }
        ChangeReview review;
        try (ProgressBar bar = new ProgressBar(terminal)) {
            review = (sweeps.threads == null ? check : check.withThreads(sweeps.threads))
                    .withProgress(share -> bar.update(share, () -> "checking, " + (int) (100 * share) + "%"))
                    .apply(change);
        }
        report.write(review);
        return output.print(review, terminal, sweeps.all);
    }
}
