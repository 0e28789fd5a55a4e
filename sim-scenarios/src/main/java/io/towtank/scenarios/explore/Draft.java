package io.towtank.scenarios.explore;

import io.towtank.core.manifest.Document;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.InputFiles;
import io.towtank.scenarios.script.ScenarioDocument;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scenario's documents as one immutable tree, with the Scenario's spec under {@code spec} and all others under
 * {@code objects}. A path is keys and indexes with dots between them, as in {@code spec.steps.2.at}.
 */
record Draft(String name, Fields tree) {
    static Draft of(Scenario scenario) {
        Fields spec = Fields.EMPTY;
        List<Fields> objects = new ArrayList<>();
        for (Document document : scenario.documents()) {
            if (ScenarioDocument.is(document)) {
                spec = InputFiles.specWithAbsolutePaths(document);
            } else {
                objects.add(withTypeFirst(document));
            }
        }
        return new Draft(
                scenario.name(), Fields.of("spec", spec.without("description"), "objects", List.copyOf(objects)));
    }

    /** Moves apiVersion and kind to the front, since an item of a typed list has them last. */
    private static Fields withTypeFirst(Document document) {
        return Fields.builder()
                .put("apiVersion", document.apiVersion())
                .put("kind", document.kind())
                .putAll(document.content().without("apiVersion").without("kind"))
                .build();
    }

    List<Fields> contents() {
        List<Fields> all = new ArrayList<>();
        all.add(Fields.of("apiVersion", "towtank/v1", "kind", "Scenario")
                .with("metadata", Fields.of("name", name))
                .with("spec", tree.object("spec")));
        all.addAll(tree.objects("objects"));
        return all;
    }

    List<Document> documents() {
        return contents().stream().map(content -> Document.of(content, name)).toList();
    }

    @Nullable
    Object get(String path) {
        return new FieldPath(path).first(tree);
    }

    /** The list at that path; anything else counts as an empty one. */
    List<?> list(String path) {
        return get(path) instanceof List<?> list ? list : List.of();
    }

    /** Every path that exists and fits the pattern, in which {@code *} stands for any index. */
    List<String> paths(String pattern) {
        int star = pattern.indexOf(".*");
        if (star < 0) {
            return get(pattern) == null ? List.of() : List.of(pattern);
        }
        String list = pattern.substring(0, star);
        List<String> found = new ArrayList<>();
        for (int i = 0; i < list(list).size(); i++) {
            found.addAll(paths(list + "." + i + pattern.substring(star + 2)));
        }
        return found;
    }

    /** With that value for the field at that path, or for {@code null} without the field. */
    Draft with(String path, @Nullable Object value) {
        return new Draft(name, new FieldPath(path).with(tree, value));
    }

    /** Without the elements {@code from} up to {@code to} of a list, and without the list if none is left. */
    Draft without(String path, int from, int to) {
        List<Object> rest = new ArrayList<>(list(path));
        rest.subList(from, to).clear();
        return with(path, rest.isEmpty() ? null : List.copyOf(rest));
    }
}
