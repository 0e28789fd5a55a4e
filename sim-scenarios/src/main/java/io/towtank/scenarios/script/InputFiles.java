package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.scenarios.traces.Sheet;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the files that a scenario was read from, which no output may replace. */
public final class InputFiles {
    private InputFiles() {}

    /** The files that hold the documents, and the CSV files that the Scenario among them names. */
    public static List<Path> of(List<Document> documents) {
        List<Path> files = new ArrayList<>();
        documents.stream()
                .map(document -> document.position().file())
                .distinct()
                .map(File::new)
                .filter(File::exists)
                .forEach(file -> files.add(file.toPath()));
        ScenarioDocument.find(documents).ifPresent(scenario -> {
            scenario.input().get("spec").get("signals").entries().values().stream()
                    .filter(source -> source.isObject() && source.has("csv"))
                    .forEach(source -> files.add(Sheet.path(source)));
            for (String section : List.of("arrivals", "nodes")) {
                for (Input source : scenario.input().get("spec").get(section).elements()) {
                    if (source.has("csv")) {
                        files.add(Sheet.path(source));
                    }
                }
            }
        });
        return files;
    }
}
