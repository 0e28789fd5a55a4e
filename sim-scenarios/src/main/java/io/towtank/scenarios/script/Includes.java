package io.towtank.scenarios.script;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.ManifestReader;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Replaces what a Scenario names by path with the documents there: its {@code include}, and the files of its steps. */
public final class Includes {
    private final Set<Path> seen = new HashSet<>();

    /** The entries of {@code include} that are being resolved, the outermost first. */
    private final Deque<Input> open = new ArrayDeque<>();

    private final boolean fromFiles;

    private Includes(boolean fromFiles) {
        this.fromFiles = fromFiles;
    }

    /**
     * The documents, with the included ones in front of the Scenario. It is laid over any included Scenario.
     *
     * @param read the files and folders that the documents came from, none of which is read again
     */
    public static List<Document> resolve(List<Document> documents, List<Path> read) {
        Includes includes = new Includes(!read.isEmpty());
        ScenarioDocument.find(documents)
                .filter(scenario -> scenario.input().get("spec").has("include"))
                .ifPresent(scenario -> read.stream()
                        .flatMap(source -> ManifestReader.files(source).stream())
                        .forEach(file -> includes.seen.add(real(file, scenario.input()))));
        return includes.resolve(documents);
    }

    private List<Document> resolve(List<Document> documents) {
        if (ScenarioDocument.find(documents).isEmpty()) {
            return documents;
        }
        List<Document> all = new ArrayList<>();
        for (Document document : documents) {
            all.addAll(ScenarioDocument.is(document) ? withIncluded(withStepFiles(document)) : List.of(document));
        }
        return all;
    }

    private List<Document> withIncluded(Document scenario) {
        Input names = scenario.input().get("spec").get("include");
        if (!names.isPresent()) {
            return List.of(scenario);
        }
        List<Document> included = List.of();
        for (Input name : names.elements()) {
            Path source = beside(name);
            open.addLast(name);
            refuseCycle(real(source, name));
            included = Layers.joined(included, resolve(unseen(source, name)));
            open.removeLast();
        }
        Document own = scenario.withContent(scenario.content().edit("spec", spec -> spec.without("include")));
        Document whole = ScenarioDocument.find(included)
                .map(lower -> Layers.merged(lower, own, true))
                .orElse(own);
        return Stream.concat(included.stream().filter(each -> !ScenarioDocument.is(each)), Stream.of(whole))
                .toList();
    }

    private void refuseCycle(Path source) {
        for (Input name : fromFiles ? open : List.<Input>of()) {
            if (real(path(name.position().file(), name), name).startsWith(source)) {
                throw name.error("a cycle: \"" + name.string() + "\" includes this very file");
            }
        }
    }

    private List<Document> unseen(Path source, Input place) {
        List<Path> files = ManifestReader.files(source);
        List<Path> fresh =
                files.stream().filter(file -> seen.add(real(file, place))).toList();
        // A folder is best read as a whole, as one file may say how to read a configuration in another.
        return fresh.equals(files)
                ? Manifests.read(source)
                : fresh.stream().flatMap(file -> Manifests.read(file).stream()).toList();
    }

    /** Puts the objects of the file in place of each {@code apply: {file: PATH}}. */
    private static Document withStepFiles(Document scenario) {
        Input list = scenario.input().get("spec").get("steps");
        if (list.elements().stream().noneMatch(Includes::appliesFile)) {
            return scenario;
        }
        Splice splice = new Splice(scenario);
        List<Object> steps = new ArrayList<>();
        for (Input step : list.elements()) {
            steps.add(
                    appliesFile(step)
                            ? step.fields().with(keyOf(step), objectsOf(step.get(keyOf(step)), splice))
                            : step.value());
        }
        return splice.document(scenario.content().edit("spec", spec -> spec.with("steps", steps)));
    }

    private static boolean appliesFile(Input step) {
        Input objects = step.isObject() ? step.get(keyOf(step)) : step;
        return objects.isObject() && objects.has("file") && !objects.has("kind");
    }

    static String keyOf(Input step) {
        return step.has(AppliedObjects.STEP) ? AppliedObjects.STEP : "apply";
    }

    private static List<Fields> objectsOf(Input apply, Splice splice) {
        Input name = apply.only("file", "namespace").get("file");
        Path source = beside(name);
        real(source, name);
        return AppliedObjects.of(Manifests.read(source), source.toString())
                .into(apply.get("namespace").string(""))
                .spliced(splice, apply.path());
    }

    private static Path beside(Input name) {
        return path(name.position().file(), name).resolveSibling(path(name.string(), name));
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
