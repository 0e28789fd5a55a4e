package io.towtank.scenarios.cli;

import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.support.Packaged;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "schema",
        description = "Print the JSON Schema of a Scenario, for an editor.",
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # Then begin a file with: # yaml-language-server: $schema=towtank.json",
            "  towtank schema > towtank.json"
        })
final class SchemaCommand implements Callable<Integer> {
    private final Terminal terminal;

    SchemaCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        terminal.print(Packaged.text(Scenario.class, "scenario.schema.json"));
        return Exit.HELD;
    }
}
