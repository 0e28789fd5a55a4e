package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import io.towtank.scenarios.traces.Sheet;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the files that a scenario was read from, which no output may replace. */
public final class InputFiles {
    /** The sections whose entries may name a CSV file. */
    private static final List<String> WITH_TABLES = List.of("signals", "arrivals", "nodes");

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
        files.addAll(tables(documents));
        return files;
    }

    /** The CSV files that the Scenario among the documents names. */
    public static List<Path> tables(List<Document> documents) {
        return ScenarioDocument.find(documents).stream()
                .flatMap(scenario -> sources(scenario.input().get("spec")))
                .filter(InputFiles::isTable)
                .map(Sheet::path)
                .toList();
    }

    /** The Scenario's spec, with paths of CSV files that hold wherever it is written. */
    public static Fields specWithAbsolutePaths(Document scenario) {
        Input spec = scenario.input().get("spec");
        Fields result = spec.fields();
        for (String name : WITH_TABLES) {
            Input section = spec.get(name);
            if (section.isList()) {
                result = result.with(
                        name,
                        section.elements().stream()
                                .map(InputFiles::withAbsolutePath)
                                .toList());
            } else if (section.isObject()) {
                Fields.Builder entries = Fields.builder();
                section.entries().forEach((key, source) -> entries.put(key, withAbsolutePath(source)));
                result = result.with(name, entries.build());
            }
        }
        return result;
    }

    private static Object withAbsolutePath(Input source) {
        return isTable(source)
                ? source.fields()
                        .with("csv", Sheet.path(source).toAbsolutePath().toString())
                : source.value();
    }

    private static Stream<Input> sources(Input spec) {
        return WITH_TABLES.stream()
                .map(spec::get)
                .flatMap(section -> (section.isList()
                                ? section.elements()
                                : section.entries().values())
                        .stream());
    }

    private static boolean isTable(Input source) {
        return source.isObject() && source.has("csv");
    }
}
