package io.towtank.scenarios;

import io.towtank.core.manifest.reader.ManifestReader;
import io.towtank.scenarios.support.Shell;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Where a scenario came from.
 *
 * @param arguments what {@code towtank run} needs to load it again; none if it cannot
 */
record Origin(String file, List<String> arguments) {
    static Origin argument(String file) {
        return new Origin(file, List.of(file.startsWith("-") ? "./" + file : file));
    }

    /** Standard input is the one stream that the command can be given again. */
    static Origin unnamed(String name) {
        return new Origin(name, name.equals("-") ? List.of(name) : List.of());
    }

    /** A command that left out what code has added would play another run. */
    Origin beyondReplay() {
        return new Origin(file, List.of());
    }

    Origin with(List<String> more) {
        if (arguments.isEmpty()) {
            return this;
        }
        List<String> all = new ArrayList<>(arguments);
        all.addAll(more);
        return new Origin(file, List.copyOf(all));
    }

    String baseName() {
        return ManifestReader.withoutExtension(
                file.substring(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1));
    }

    Optional<String> command(String verb, long seed) {
        String quoted = arguments.stream().map(Shell::quoted).collect(Collectors.joining(" "));
        return arguments.isEmpty()
                ? Optional.empty()
                : Optional.of("towtank " + verb + " " + quoted + " --seed " + seed);
    }
}
