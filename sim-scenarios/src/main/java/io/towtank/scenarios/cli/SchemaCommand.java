package io.towtank.scenarios.cli;

import io.towtank.core.actor.Extension;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "schema",
        description = "Print the JSON Schema of a Scenario, for an editor.",
        footerHeading = Towtank.EXAMPLES,
        footer = {
            "  # Then begin a file with: # yaml-language-server: $schema=towtank.json",
            "  towtank schema > towtank.json"
        })
final class SchemaCommand implements Callable<Integer> {
    @Option(names = "--plugins", paramLabel = "JAR", description = "Add the sections of the components in this jar.")
    List<Path> plugins = new ArrayList<>();

    private final Terminal terminal;

    SchemaCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        terminal.print(
                plugins.isEmpty()
                        ? Scenario.schema()
                        : Scenario.schema(PluginJars.load(plugins).toArray(Extension[]::new)));
        return Exit.HELD;
    }
}
