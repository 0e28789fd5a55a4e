package io.towtank.core;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.towtank.core.api.kinds.SecretValues;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.EmbeddedConfigs;
import io.towtank.core.manifest.reader.Fabric8;
import io.towtank.core.manifest.reader.ManifestReader;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Secrets;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Converts YAML, JSON and fabric8's objects to the values that actors and plugins work with.
 *
 * <p>Text is read as kubectl reads it. Each item of a list is a document of its own, and so is a configuration inside a
 * ConfigMap. The values of Secrets are dropped. What cannot be read is refused with a {@link BadInputException}.
 */
public final class Manifests {
    /** A Scenario is decoded as strictly as a component's configuration, and a null in its patches removes a field. */
    private static final ManifestReader.Options OPTIONS = new ManifestReader.Options(
            Stream.concat(EmbeddedConfigs.KINDS.stream(), Stream.of("Scenario")).toList(),
            List.of("steps", "invariants"));

    private Manifests() {}

    /** The documents of a file; or of the YAML and JSON files in and below a folder, sorted by name, except hidden ones. */
    public static List<Document> read(Path fileOrFolder) {
        return load(reader -> reader.read(fileOrFolder));
    }

    /** The documents of a stream, which is left open. Errors name the origin in place of a file. */
    public static List<Document> read(InputStream bytes, String origin) {
        return load(reader -> reader.read(bytes, origin));
    }

    /** The documents of a text. Errors name the origin in place of a file. */
    public static List<Document> parse(String text, String origin) {
        return load(reader -> reader.parse(text, origin));
    }

    private static List<Document> load(Function<ManifestReader, List<Document>> source) {
        List<Document> documents = loadWithSecrets(source);
        documents.replaceAll(document -> document.withContent(redacted(document)));
        return documents;
    }

    /** Only a Secret that a change may apply is judged, and none inside a custom resource. */
    private static Fields redacted(Document document) {
        return document.kind().equals("Secret") || document.kind().equals("Scenario")
                ? Secrets.redacted(document.content(), SecretValues::emptied)
                : Secrets.redacted(document.content());
    }

    /** A document that is a Secret keeps its values, which the clients of a test may read. */
    static List<Document> loadToApply(Function<ManifestReader, List<Document>> source) {
        List<Document> documents = loadWithSecrets(source);
        documents.replaceAll(document -> document.withContent(
                "Secret".equals(document.content().get("kind"))
                        ? Secrets.stored(document.content())
                        : Secrets.redacted(document.content())));
        return documents;
    }

    private static List<Document> loadWithSecrets(Function<ManifestReader, List<Document>> source) {
        ManifestReader reader = new ManifestReader(OPTIONS);
        return EmbeddedConfigs.extract(source.apply(reader), reader);
    }

    /** A copy of the object as a document, whose errors name its kind and name in place of a file. */
    public static Document toDocument(HasMetadata object) {
        return Fabric8.toDocument(object);
    }

    /**
     * A copy of the object, as an actor hands it to the API server.
     *
     * @throws IllegalArgumentException if it is of another kind
     */
    public static <T extends ApiObject> T fromFabric8(HasMetadata object, Kind<T> kind) {
        if (!kind.name().equals(object.getKind())) {
            throw new IllegalArgumentException("expected a " + kind.name() + ", but found a " + object.getKind());
        }
        return kind.decode(toDocument(object).content());
    }

    /** A copy of the object in one of fabric8's classes, with every field that it has. */
    public static <T extends HasMetadata> T toFabric8(ApiObject object, Class<T> type) {
        return Fabric8.fromFields(object.toFields(), type);
    }
}
