package io.towtank.scenarios.script;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.ManifestReader;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Replaces a Scenario's {@code include} by the documents that it names. */
public final class Includes {
    private Includes() {}

    /**
     * The documents, with the included ones in front of the Scenario.
     *
     * @param read the files and folders that the documents came from, none of which is read again
     */
    public static List<Document> resolve(List<Document> documents, List<Path> read) {
        Document scenario = ScenarioDocument.find(documents).orElse(null);
        if (scenario == null || !scenario.input().get("spec").has("include")) {
            return documents;
        }
        List<Document> all = new ArrayList<>();
        for (Document document : documents) {
            if (ScenarioDocument.is(document)) {
                all.addAll(included(scenario, read));
                all.add(new Document(
                        scenario.content().edit("spec", spec -> spec.without("include")), scenario.locator()));
            } else {
                all.add(document);
            }
        }
        return all;
    }

    private static List<Document> included(Document scenario, List<Path> read) {
        Set<Path> seen = new HashSet<>();
        read.forEach(source -> ManifestReader.files(source).forEach(file -> seen.add(real(file, scenario.input()))));
        List<Document> documents = new ArrayList<>();
        for (Input name : scenario.input().get("spec").get("include").elements()) {
            Path own = path(scenario.position().file(), name);
            Path source = own.resolveSibling(path(name.string(), name));
            if (!read.isEmpty() && real(own, name).startsWith(real(source, name))) {
                throw name.error("a cycle: \"" + name.string() + "\" includes this very file");
            }
            for (Document document : unseen(source, seen, name)) {
                if (ScenarioDocument.is(document)) {
                    throw name.error("includes a second Scenario, at " + document.position()
                            + "; a run has one, so includes cannot nest or form a cycle");
                }
                documents.add(document);
            }
        }
        return documents;
    }

    private static List<Document> unseen(Path source, Set<Path> seen, Input place) {
        List<Path> files = ManifestReader.files(source);
        List<Path> fresh =
                files.stream().filter(file -> seen.add(real(file, place))).toList();
        // A folder is best read as a whole, as one file may say how to read a configuration in another.
        return fresh.equals(files)
                ? Manifests.read(source)
                : fresh.stream().flatMap(file -> Manifests.read(file).stream()).toList();
    }

    private static Path real(Path path, Input place) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            throw place.error("there is no file or folder " + path);
        }
    }

    private static Path path(String text, Input place) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw place.error("is not a path: " + e.getReason());
        }
    }
}
