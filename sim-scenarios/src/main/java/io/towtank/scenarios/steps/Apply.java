package io.towtank.scenarios.steps;

import io.towtank.core.diagnostic.Gap;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.EmbeddedConfigs;
import io.towtank.core.model.Key;
import io.towtank.core.model.Unstructured;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** {@code apply}: as {@code kubectl apply}, for one object or a list. */
record Apply(List<Document> creates, String names) implements Step {
    private static final Gap NEW_CONFIGURATION = new Gap(
            "new-configuration",
            "A change or an `apply` step has a ConfigMap with a new scheduler, kubelet or descheduler configuration.");

    private static final ValueType OBJECT = Types.OBJECT.with("required", List.of("kind"));

    private static final Form FILE = Form.EMPTY
            .required("file", Types.TEXT, "A file or folder of manifests, relative to this file.")
            .field("namespace", Types.TEXT, "default", "For the objects that name none.");

    static final StepKind KIND = new StepKind(
            "apply",
            "As kubectl apply, for one object, a list, or the objects of a file.",
            OBJECT.or(OBJECT.list()).or(FILE),
            Apply::read);

    static Step read(Input input) {
        List<Document> documents = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Input object : objectsOf(input)) {
            object.get("apiVersion").string();
            Input metadata = object.get("metadata");
            names.add(object.get("kind").string().toLowerCase(Locale.ROOT) + "/"
                    + metadata.get(metadata.has("generateName") && !metadata.has("name") ? "generateName" : "name")
                            .string());
            documents.add(object.document());
        }
        return new Apply(List.copyOf(documents), Stage.listed(names));
    }

    private static List<Input> objectsOf(Input input) {
        if (input.isList()) {
            return input.elements();
        }
        return input.get("kind").string().endsWith("List") && input.has("items")
                ? input.get("items").elements()
                : List.of(input);
    }

    @Override
    public void run(Stage stage) {
        stage.note(names);
        creates.stream().filter(EmbeddedConfigs::areIn).forEach(configMap -> reportIfNew(configMap, stage));
        stage.simulation().applyDocuments(creates);
    }

    private static void reportIfNew(Document configMap, Stage stage) {
        Key<?> key = DroppedObjects.keyOf(configMap, stage.server());
        if (!(stage.server().get(key) instanceof Unstructured live)
                || !live.body().object("data").equals(configMap.content().object("data"))) {
            String text = "the configuration in it has no effect, as components read theirs only at time 0;"
                    + " to try it, put it into the cluster's own files";
            stage.context().report(NEW_CONFIGURATION.about(key, text).affectingAll());
        }
    }
}
