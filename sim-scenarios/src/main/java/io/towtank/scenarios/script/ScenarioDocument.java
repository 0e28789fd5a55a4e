package io.towtank.scenarios.script;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Tells the Scenario from the other documents of a file. */
public final class ScenarioDocument {
    static final String API_VERSION = "towtank/v1";
    static final String KIND = "Scenario";

    static final Form METADATA = Form.EMPTY
            .field("name", Types.TEXT, "Its name in results. The default is the file's name without the ending.")
            .field("labels", Types.TEXT.map(), "For your own tools; Towtank does not read them.")
            .field("annotations", Types.TEXT.map(), "For your own tools; Towtank does not read them.");

    private ScenarioDocument() {}

    static Form form(ValueType spec) {
        return Form.EMPTY
                .required("apiVersion", Types.oneOf(API_VERSION), "The version of this format.")
                .required("kind", Types.oneOf(KIND), "A run has at most one Scenario.")
                .field("metadata", METADATA, "What the scenario is called.")
                .field("spec", spec, "The cluster's settings, what happens to it, and what must hold.");
    }

    /** Whether the document is meant as a Scenario, even if its kind or version is misspelt. */
    public static boolean is(Document document) {
        String version = document.apiVersion();
        return version.startsWith("towtank")
                || (document.kind().equals(KIND)
                        && (version.indexOf('.') < 0
                                || version.toLowerCase(Locale.ROOT).contains("towtank")));
    }

    /** The one Scenario among the documents, if there is one. */
    static Optional<Document> find(List<Document> documents) {
        List<Document> found = documents.stream().filter(ScenarioDocument::is).toList();
        for (Document document : found) {
            requireVersion(document.input());
            document.input().get("kind").oneOf("kind", List.of(KIND));
        }
        if (found.size() > 1) {
            throw new BadInputException(
                    found.get(1).position(),
                    "a second Scenario; the first is at " + found.get(0).position());
        }
        return found.stream().findFirst();
    }

    /** Refuses any of Towtank's documents that is of another version, before its fields can mislead. */
    public static void requireVersion(Input document) {
        Input version = document.get("apiVersion");
        // Writing v1 over a later version would not be the cure that "did you mean" promises.
        if (version.string().matches("towtank/v([2-9]|[1-9]\\d)\\w*")) {
            throw version.error(version.string() + " needs a later release of Towtank; this one reads " + API_VERSION);
        }
        version.oneOf("apiVersion", List.of(API_VERSION));
    }
}
