package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.whatif.Survival;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "survive",
        description = "Lose each node or zone in turn, and show the workloads that go down.",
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
    @Nullable
    String part;

    @Option(names = "--drain", description = "Drain the nodes, as for maintenance, instead of failing them.")
    boolean drain;

    @Option(names = "--upgrade", description = "Replace the nodes of each node group, one after another.")
    boolean upgrade;

    @Mixin
    DowntimeOption downtime = new DowntimeOption();

    @Option(
            names = "--at",
            paramLabel = "TIME",
            description = "When each loss strikes (default: when requests are highest).")
    @Nullable
    String at;

    @Option(
            names = "--only",
            paramLabel = "SELECTOR",
            description = "Judge only these workloads: labels, or KIND/NAME.")
    List<String> only = new ArrayList<>();

    @Option(names = "--ignore", paramLabel = "SELECTOR", description = "Do not judge these workloads or Services.")
    List<String> ignored = new ArrayList<>();

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Play this many losses at once (default: one for each core).")
    @Nullable
    Integer threads;

    @Mixin
    ReportOption report = new ReportOption();

    @Mixin
    AnswerOptions output = new AnswerOptions();

    SurviveCommand(Terminal terminal) {
        super(terminal);
    }

    private WhatIf withOptions(WhatIf plain) {
        WhatIf question = plain.withAllowedDowntime(downtime.allowed());
        if (at != null) {
            question = question.withLossAt(OptionValues.duration("--at", at));
        }
        for (String selector : only) {
            WhatIf wider = question;
            question = OptionValues.read("--only", () -> wider.withOnly(selector));
        }
        for (String selector : ignored) {
            WhatIf wider = question;
            question = OptionValues.read("--ignore", () -> wider.withIgnored(selector));
        }
        return question;
    }

    @Override
    int answer(Scenario scenario, long chosenSeed) throws IOException {
        if (upgrade && (drain || (part != null && !part.equals("group")))) {
            throw new BadInputException(
                    Position.of("--upgrade"), "replaces node groups, so it takes no --drain or --lose");
        }
        String lost = Objects.requireNonNullElse(part, "node");
        WhatIf seeded = withOptions(WhatIf.of(scenario).withSeed(chosenSeed));
        report.claim(() -> scenarios.outputs(file, scenario));
        Survival survival;
        try (ProgressBar bar = new ProgressBar(terminal)) {
            WhatIf question = (threads == null ? seeded : seeded.withThreads(threads))
                    .withProgress(share -> bar.update(share, () -> (int) (share * 100) + "% of the losses"));
            survival =
                    upgrade ? question.surviveUpgrade() : drain ? question.surviveDrain(lost) : question.survive(lost);
        }
        report.write(survival);
        return output.print(survival, terminal, all);
    }
}
