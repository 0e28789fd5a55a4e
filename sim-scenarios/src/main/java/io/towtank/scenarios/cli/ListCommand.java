package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.text.Words;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.Table;
import io.towtank.scenarios.script.Bundle;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = "List the bundled scenarios, or print one to start your own from.",
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # What is there?",
            "  towtank list",
            "  # Start your own from one of them",
            "  towtank list budget-blocks-drain > outage.yaml"
        })
final class ListCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            completionCandidates = BundledNames.class,
            description = "Print this scenario's file.")
    @Nullable
    String name;

    private final Terminal terminal;

    ListCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        terminal.print(name == null ? listing() : file(name));
        return Exit.HELD;
    }

    private static String listing() {
        Table table = new Table();
        for (String each : Scenario.bundledNames()) {
            // A description's first sentence stands for it.
            table.row(each, Scenario.bundled(each).description().split("(?<=\\.)\\s|\n", 2)[0]);
        }
        return table.toString();
    }

    private static String file(String name) {
        return Bundle.text(name)
                .orElseThrow(() -> new BadInputException(Words.unknown("bundled scenario", name, Bundle.names())));
    }
}
