package io.towtank.scenarios.cli;

import io.towtank.core.Manifests;
import io.towtank.core.actor.Extension;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.ManifestReader;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.core.text.Words;
import io.towtank.scenarios.ManifestChange;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.Additions;
import io.towtank.scenarios.script.AppliedObjects;
import io.towtank.scenarios.script.Bundle;
import io.towtank.scenarios.script.CommandOption;
import io.towtank.scenarios.script.InputFiles;
import io.towtank.scenarios.script.Setting;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that plays a scenario, and the reading of its FILE. */
final class ScenarioOptions {
    static final String FILE = "A scenario's file or folder, - for standard input, or a bundled scenario's name.";
    private static final String STANDARD_INPUT = "-";

    @Option(
            names = "--with",
            paramLabel = "FILE",
            description = "Add the documents of this file or folder, and lay its Scenario over FILE's.")
    List<String> with = new ArrayList<>();

    @Option(
            names = Setting.SET,
            paramLabel = "PATH=VALUE",
            description = "Change a value in the Scenario's spec, or with KIND/NAME:PATH in an object.")
    List<String> values = new ArrayList<>();

    @Option(
            names = AppliedObjects.APPLY,
            paramLabel = "CHANGE",
            description = "Apply this file or folder, or - for standard input, once the cluster is at rest.")
    List<String> changes = new ArrayList<>();

    @Option(
            names = AppliedObjects.INTO,
            paramLabel = "NAMESPACE",
            description = "The namespace of applied objects that name none.")
    String namespace = "";

    @Option(
            names = Additions.INVARIANT,
            paramLabel = "CHECK",
            description =
                    "Add an invariant: a check in YAML, or no-downtime, no-rejections, no-eviction-loops, no-oscillations,"
                            + " max-pending=2m, min-ready=deployment/web:2.")
    List<String> invariants = new ArrayList<>();

    @Option(
            names = Additions.ASSUME,
            paramLabel = "GAP",
            split = ",",
            description = "Let a gap bear on nothing: give its code, or its object as KIND/NAME.")
    List<String> assumptions = new ArrayList<>();

    @Option(names = "--hunt", description = "Let the seed hold back a few deliveries, to bring out rare races.")
    boolean hunt;

    @Option(names = "--plugins", paramLabel = "JAR", description = "Add the plugins that this jar lists as services.")
    List<Path> plugins = new ArrayList<>();

    @Option(
            names = "--journal-limit",
            paramLabel = "N",
            description = "Retain this many journal entries, and as many events (default: 200000).")
    @Nullable
    Integer journalLimit;

    private @Nullable List<Extension> extensions;
    private @Nullable List<Document> standardInput;

    Scenario load(String file, Terminal terminal) {
        Scenario scenario = loadUnchanged(file, terminal);
        if (changes.isEmpty() && !namespace.isEmpty()) {
            throw new BadInputException(AppliedObjects.INTO + " needs " + AppliedObjects.APPLY);
        }
        return changes.isEmpty() ? scenario : scenario.withChange(change(file, terminal));
    }

    /** All that {@code --apply} names, of which there is at least one. */
    ManifestChange change(String file, Terminal terminal) {
        if (changes.contains(STANDARD_INPUT) && (file.equals(STANDARD_INPUT) || with.contains(STANDARD_INPUT))) {
            throw new BadInputException("standard input cannot be both the cluster and the change");
        }
        ManifestChange all = changes.stream()
                .map(name -> name.equals(STANDARD_INPUT)
                        ? ManifestChange.of(standardInput(terminal), name)
                        : ManifestChange.load(path(name)))
                .reduce(ManifestChange::and)
                .orElseThrow();
        return namespace.isEmpty() ? all : all.into(namespace);
    }

    /** With all options but {@code --apply}. */
    Scenario loadUnchanged(String file, Terminal terminal) {
        Scenario scenario = file.equals(STANDARD_INPUT) ? Scenario.of(standardInput(terminal), file) : find(file);
        for (String more : with) {
            scenario = more.equals(STANDARD_INPUT) ? scenario.with(standardInput(terminal)) : scenario.with(path(more));
        }
        for (String value : values) {
            scenario = scenario.withValue(value);
        }
        for (String invariant : invariants) {
            scenario = scenario.withInvariant(invariant);
        }
        for (String gap : assumptions) {
            scenario = scenario.withAssumption(gap);
        }
        if (hunt) {
            scenario = scenario.withHunting();
        }
        if (journalLimit != null) {
            int limit = journalLimit;
            if (limit < 1) {
                throw new BadInputException("--journal-limit must be at least 1");
            }
            scenario = scenario.withSettings(new CommandOption(List.of(), builder -> builder.journalLimit(limit)));
        }
        return plugins.isEmpty() ? scenario : withPlugins(scenario);
    }

    /** Guards the outputs of a command that has loaded that scenario from that FILE. */
    OutputFiles outputs(String file, Scenario scenario) {
        List<Path> inputs = new ArrayList<>(InputFiles.of(scenario.documents()));
        inputs.addAll(plugins);
        // A file that holds no document is an input too.
        Stream.of(List.of(file), with, changes)
                .flatMap(List::stream)
                .filter(name -> !name.equals(STANDARD_INPUT))
                .map(ScenarioOptions::path)
                .forEach(source -> inputs.addAll(ManifestReader.files(source)));
        if (standardInput != null) {
            inputs.add(Path.of("/dev/stdin"));
        }
        return new OutputFiles(inputs);
    }

    /** A file that a command wrote, which holds all that the options added but the plugins. */
    Scenario loadWritten(Path file) {
        return plugins.isEmpty() ? Scenario.load(file) : withPlugins(Scenario.load(file));
    }

    /** The documents of a further file or folder, or of standard input. */
    List<Document> documents(String file, Terminal terminal) {
        return file.equals(STANDARD_INPUT) ? standardInput(terminal) : Manifests.read(path(file));
    }

    /** It can be read only once, but may serve several files. */
    private List<Document> standardInput(Terminal terminal) {
        if (standardInput == null) {
            standardInput = Manifests.read(terminal.in(), STANDARD_INPUT);
        }
        return standardInput;
    }

    private static Scenario find(String file) {
        Path path = path(file);
        if (Files.exists(path)) {
            return Scenario.load(path);
        }
        if (Bundle.text(file).isPresent()) {
            return Scenario.bundled(file);
        }

        throw new BadInputException(
                Position.of(file),
                "no such file, folder or bundled scenario" + Words.hint(file, Scenario.bundledNames()));
    }

    private static Path path(String file) {
        if (file.isEmpty()) {
            throw new BadInputException("the name of a file is empty");
        }
        try {
            return Path.of(file);
        } catch (InvalidPathException e) {
            throw new BadInputException(Position.of(file), "is not a path: " + e.getReason());
        }
    }

    private Scenario withPlugins(Scenario scenario) {
        if (extensions == null) {
            extensions = PluginJars.load(plugins);
        }
        Extension[] given = extensions.toArray(Extension[]::new);
        List<String> arguments = plugins.stream()
                .flatMap(jar -> List.of("--plugins", jar.toString()).stream())
                .toList();
        return scenario.withSettings(new CommandOption(arguments, builder -> builder.with(given)));
    }
}
