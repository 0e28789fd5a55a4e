package io.towtank.scenarios.internal;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.Manifests;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Replaces a Scenario's {@code include} by the documents that it names. */
public final class Includes {
    private Includes() {}

    /**
     * The documents, with the included ones in front of the Scenario.
     *
     * @param read the files and folders that the documents came from, none of which is read again
     */
    public static List<Document> resolve(List<Document> documents, List<Path> read) {
        Document scenario = Script.find(documents).orElse(null);
        if (scenario == null || !scenario.input().get("spec").has("include")) {
            return documents;
        }
        List<Document> all = new ArrayList<>();
        for (Document document : documents) {
            if (Script.isScenario(document)) {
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
        List<Document> documents = new ArrayList<>();
        List<Path> seen = new ArrayList<>();
        for (Path source : read) {
            seen.addAll(realFiles(source, scenario.input()));
        }
        for (Input name : scenario.input().get("spec").get("include").elements()) {
            Path own = path(scenario.position().file(), name);
            Path source = own.resolveSibling(path(name.string(), name));
            for (Path file : List.of(existing(source, name))) {
                Path real = real(file, name);
                if (!read.isEmpty() && real.equals(real(own, name))) {
                    throw name.error("a cycle: \"" + name.string() + "\" includes this very file");
                }
                if (!seen.contains(real)) {
                    seen.add(real);
                    documents.addAll(Manifests.read(file));
                }
            }
            for (Document other : documents) {
                if (Script.isScenario(other)) {
                    throw name.error("includes a second Scenario, at " + other.position()
                            + "; a run has one, so includes cannot nest or form a cycle");
                }
            }
        }
        return documents;
    }

    private static List<Path> realFiles(Path source, Input place) {
        return List.of(real(source, place));
    }

    private static Path existing(Path path, Input place) {
        real(path, place);
        return path;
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
