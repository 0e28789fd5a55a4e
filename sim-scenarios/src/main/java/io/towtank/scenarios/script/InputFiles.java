package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Position;
import io.towtank.scenarios.traces.Sheet;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the files that a scenario was read from, which no output may replace. */
public final class InputFiles {
    private InputFiles() {}

    /** The files that hold the documents, and those that the Scenario among them was layered from or names. */
    public static List<Path> of(List<Document> documents) {
        List<Path> files = new ArrayList<>();
        Stream<Position> applied = ScenarioDocument.find(documents).stream()
                .flatMap(scenario -> scenario.input().get("spec").get("steps").elements().stream())
                .map(step -> step.get(Includes.keyOf(step)))
                .flatMap(apply -> apply.isList() ? apply.elements().stream() : Stream.empty())
                .map(Input::position);
        Stream<Position> layers = ScenarioDocument.find(documents).stream()
                .flatMap(scenario -> scenario.input().get("spec").entries().values().stream())
                .flatMap(field -> field.isList() ? field.elements().stream() : Stream.of(field))
                .map(Input::position);
        Stream.of(documents.stream().map(Document::position), applied, layers)
                .flatMap(positions -> positions)
                .map(Position::file)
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
