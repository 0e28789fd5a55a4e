package io.towtank.scenarios.junit;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.ManifestReader;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.ScenarioDocument;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the files and folders that are scenarios. */
final class ScenarioFiles {
    private ScenarioFiles() {}

    /** A file or folder, or else a bundled scenario. */
    static Scenario read(String name) {
        Path path = Path.of(name);
        return !Files.exists(path) && Scenario.bundledNames().contains(name)
                ? Scenario.bundled(name)
                : Scenario.load(path);
    }

    /** Refuses a folder without any, as a test of nothing would pass unseen. */
    static List<Path> atLeastOneIn(Path folder) {
        List<Path> found = in(folder);
        if (found.isEmpty()) {
            throw new BadInputException(Position.of(folder.toString()), "holds no scenario");
        }
        return found;
    }

    private static List<Path> in(Path folder) {
        List<Path> found = new ArrayList<>();
        for (Path child : children(folder)) {
            long scenarios = Files.isDirectory(child) ? scenariosIn(child) : 1;
            if (scenarios == 1) {
                found.add(child);
            } else if (scenarios > 1) {
                found.addAll(in(child));
            }
        }
        return found;
    }

    /** A file that cannot be read counts as one, so that its test fails and tells why. */
    private static long scenariosIn(Path path) {
        if (Files.isDirectory(path)) {
            return children(path).stream().mapToLong(ScenarioFiles::scenariosIn).sum();
        }
        try {
            return Manifests.read(path).stream().anyMatch(ScenarioDocument::is) ? 1 : 0;
        } catch (BadInputException unreadable) {
            return 1;
        }
    }

    private static List<Path> children(Path folder) {
        try (Stream<Path> children = Files.list(folder)) {
            return children.filter(child -> {
                        String name = String.valueOf(child.getFileName());
                        return !name.startsWith(".") && (Files.isDirectory(child) || ManifestReader.isManifest(name));
                    })
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
