package io.towtank.core.manifest;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** Reads manifests. */
public final class Manifests {
    private Manifests() {}

    /** The documents of a YAML or JSON file, with each item of a list as one. */
    public static List<Document> read(Path file) {
        try {
            return parse(Files.readString(file), file.toString());
        } catch (IOException e) {
            throw new BadInputException(Position.of(file.toString()), "cannot be read");
        }
    }

    /** The documents of a text, whose errors name the origin in place of a file. */
    public static List<Document> parse(String text, String origin) {
        List<Document> documents = new ArrayList<>();
        for (Object each : new Yaml(new SafeConstructor(new LoaderOptions())).loadAll(text)) {
            if (each instanceof Map<?, ?> map) {
                Fields fields = Fields.from(map);
                (fields.has("items") ? fields.objects("items") : List.of(fields))
                        .forEach(item -> documents.add(Document.of(item, origin)));
            }
        }
        return documents;
    }
}
