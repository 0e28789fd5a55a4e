package io.towtank.scenarios.cli;

import io.towtank.core.Simulation;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.report.Report;
import io.towtank.scenarios.report.format.JUnitXml;
import io.towtank.scenarios.report.format.JsonReport;
import io.towtank.scenarios.report.format.Markdown;
import io.towtank.scenarios.report.format.Summary;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Play each scenario, and show what happened.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # Another seed of a bundled scenario, with every scheduling attempt",
            "  towtank run max-pods-static-pod-race --seed 3 --explain",
            "  # A week, as one page",
            "  towtank run two-node-cascade --report cascade.html",
            "  # Your own files, for a script to read",
            "  towtank run outage.yaml --with k8s/ -o json"
        })
final class RunCommand implements Callable<Integer> {
    private static final int ENTRIES_PER_CLOCK_CHECK = 256;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            completionCandidates = BundledNames.class,
            description = ScenarioOptions.FILE)
    List<String> files;

    @Mixin
    SeedOption seed = new SeedOption();

    @Option(names = "--explain", description = "Show every scheduling attempt: refusals, scores and victims.")
    boolean explain;

    @Option(names = "--all", description = "List every event, node and pod, however many there are.")
    boolean all;

    @Option(names = "--top", description = "Show what nodes and pods use at the end, as kubectl top does.")
    boolean top;

    @Option(names = "--timings", description = "Tell on standard error how long reading, simulating and writing took.")
    boolean timings;

    @Mixin
    RecordingOptions recordings = new RecordingOptions();

    @Mixin
    ScenarioOptions scenarios = new ScenarioOptions();

    @Mixin
    AnswerOptions output = new AnswerOptions();

    private final Terminal terminal;
    private final List<Summary> suites = new ArrayList<>();
    private boolean printed;

    RunCommand(Terminal terminal, List<String> files) {
        this.terminal = terminal;
        this.files = new ArrayList<>(files);
    }

    @Override
    public Integer call() throws IOException {
        recordings.checkCount(files.size());
        int worst = Exit.HELD;
        for (String file : files) {
            try {
                worst = Exit.worse(worst, run(file));
            } catch (RuntimeException | VirtualMachineError | LinkageError | AssertionError problem) {
                worst = Exit.worse(worst, terminal.printError(problem));
                if (output.isJson()) {
                    JsonReport.writeError(file, Terminal.describe(problem), terminal.out());
                } else {
                    tell(unanswered(file, problem));
                }
            }
        }
        if (output.format == AnswerOptions.Format.JUNIT) {
            terminal.print(JUnitXml.of(suites));
        }
        return worst;
    }

    /** A file that gave no result must not be missing from a report of the others. */
    private static Summary unanswered(String file, Throwable problem) {
        Summary.Item error = new Summary.Item("error", Conclusion.INCONCLUSIVE, Terminal.describe(problem), "");
        return Summary.of(
                "run " + file,
                Conclusion.INCONCLUSIVE,
                "It could not be played.",
                List.of(error),
                List.of(),
                List.of());
    }

    /** JUnit XML is one document for all files. */
    private void tell(Summary summary) throws IOException {
        if (output.format == AnswerOptions.Format.JUNIT) {
            suites.add(summary);
        } else if (output.format == AnswerOptions.Format.MARKDOWN) {
            printPart(Markdown.of(summary));
        }
    }

    private void printPart(String text) throws IOException {
        terminal.print((printed ? "\n" : "") + text);
        printed = true;
    }

    private int run(String file) throws IOException {
        long began = System.nanoTime();
        Scenario scenario = scenarios.load(file, terminal);
        long read = System.nanoTime();
        if (recordings.areWanted()) {
            recordings.claim(scenarios.outputs(file, scenario));
        }
        Play play = (explain ? scenario.withDecisions() : scenario).start(seed.of(scenario));
        Recording recording = recordings.areWanted() ? Recording.of(play) : null;
        Result result = finish(play, scenario);
        long simulated = System.nanoTime();
        if (recording != null) {
            recordings.write(recording, result);
        }
        write(result);
        if (timings) {
            terminal.err()
                    .printf(
                            Locale.ROOT,
                            "timings: read %.3f s, simulate %.3f s, write %.3f s%n",
                            (read - began) / 1e9,
                            (simulated - read) / 1e9,
                            (System.nanoTime() - simulated) / 1e9);
        }
        return Exit.of(result.conclusion());
    }

    private Result finish(Play play, Scenario scenario) {
        try (ProgressBar bar = new ProgressBar(terminal)) {
            if (terminal.showsProgress()) {
                follow(
                        play.simulation(),
                        scenario.duration().orElse(Duration.ZERO).toNanos(),
                        bar);
            }
            return play.finish();
        }
    }

    private static void follow(Simulation simulation, long duration, ProgressBar bar) {
        simulation.journal().subscribe(entry -> {
            if (entry.id() % ENTRIES_PER_CLOCK_CHECK == 0) {
                long elapsed = simulation.elapsed().toNanos();
                bar.update(
                        duration == 0 ? -1 : (double) elapsed / duration,
                        () -> Durations.format(Times.truncate(elapsed)) + " simulated, " + entry.id() + " entries");
            }
        });
    }

    private void write(Result result) throws IOException {
        if (output.isJson()) {
            JsonReport.write(result, terminal.out());
        } else if (output.format == AnswerOptions.Format.TEXT) {
            printPart(Report.of(result).toText(terminal.text(all, top)));
        } else {
            tell(Report.of(result).summary());
        }
    }
}
