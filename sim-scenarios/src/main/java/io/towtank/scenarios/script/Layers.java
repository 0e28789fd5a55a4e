package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.schema.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Lays one Scenario over another. Objects are merged, and a value of the upper one wins. A list directly under
 * {@code spec} grows, but an item that has the {@code name} of an earlier one is merged into it. Deeper lists, and
 * {@code components}, are replaced.
 */
public final class Layers {
    private final Document upper;
    private final Splice splice;

    private Layers(Document lower, Document upper) {
        this.upper = upper;
        this.splice = new Splice(lower);
    }

    /** Both lists of documents in order, with the later Scenario laid over the earlier one, which keeps its name. */
    public static List<Document> joined(List<Document> documents, List<Document> more) {
        Document lower = ScenarioDocument.find(documents).orElse(null);
        Document upper = ScenarioDocument.find(more).orElse(null);
        if (lower == null || upper == null) {
            return Stream.concat(documents.stream(), more.stream()).toList();
        }
        return Stream.concat(
                        documents.stream().map(each -> ScenarioDocument.is(each) ? merged(lower, upper, false) : each),
                        more.stream().filter(each -> !ScenarioDocument.is(each)))
                .toList();
    }

    static Document merged(Document lower, Document upper, boolean upperNames) {
        ScenarioDocument.form(Types.OBJECT).check(lower.input());
        ScenarioDocument.form(Types.OBJECT).check(upper.input());
        Layers layers = new Layers(lower, upper);
        Fields spec = layers.merged(
                lower.content().object("spec"), "spec", upper.input().get("spec"));
        Fields content = lower.content().with("spec", spec);
        if (upperNames) {
            layers.splice.from("metadata", upper, "metadata");
            content = content.with("metadata", upper.content().get("metadata"));
        }
        return layers.splice.document(content);
    }

    private Fields merged(Fields below, String path, Input above) {
        Fields result = below;
        for (String key : above.fields().keys()) {
            Input value = above.get(key);
            String inner = path + "." + key;
            if (!value.isPresent()) {
                result = result.without(key);
            } else if (value.isObject() && below.get(key) instanceof Fields object) {
                result = result.with(key, merged(object, inner, value));
            } else if (value.isList() && below.get(key) instanceof List<?> list && grows(path, key)) {
                result = result.with(key, grown(list, inner, value));
            } else {
                splice.from(inner, upper, value.path());
                result = result.with(key, value.value());
            }
        }
        return result;
    }

    private static boolean grows(String path, String key) {
        return path.equals("spec") && !key.equals("components");
    }

    private List<Object> grown(List<?> below, String path, Input above) {
        List<Object> items = new ArrayList<>(below);
        List<Object> names = below.stream().map(Layers::nameOf).toList();
        for (Input item : above.elements()) {
            Object name = nameOf(item.value());
            int same = name.equals(Fields.NULL) ? -1 : names.indexOf(name);
            if (same >= 0) {
                items.set(same, merged((Fields) items.get(same), path + "[" + same + "]", item));
            } else {
                splice.from(path + "[" + items.size() + "]", upper, item.path());
                items.add(item.value());
            }
        }
        return List.copyOf(items);
    }

    private static Object nameOf(Object item) {
        return item instanceof Fields fields && fields.get("name") instanceof String name ? name : Fields.NULL;
    }
}
