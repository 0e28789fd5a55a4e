package io.towtank.scenarios;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.Document;
import io.towtank.scenarios.script.AppliedObjects;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Manifests to apply to a running cluster, such as the output of {@code helm template}. Helm's hooks for an install or
 * an upgrade run with them, and each CronJob among them is run once. It is immutable.
 *
 * <pre>{@code ManifestChange change = ManifestChange.load(Path.of("web.yaml")).into("shop");}</pre>
 */
public final class ManifestChange {
    private final AppliedObjects applied;
    private final List<String> arguments;

    /** Without arguments, no command can give it again. */
    private ManifestChange(AppliedObjects applied, List<String> arguments) {
        this.applied = applied;
        this.arguments = arguments;
    }

    /** Reads a YAML or JSON file, or a folder of them. */
    public static ManifestChange load(Path fileOrFolder) {
        String name = fileOrFolder.toString();
        return new ManifestChange(
                AppliedObjects.of(Manifests.read(fileOrFolder), name), List.of(AppliedObjects.APPLY, name));
    }

    /** Reads a YAML or JSON text, which messages call {@code change}. */
    public static ManifestChange parse(String text) {
        return of(Manifests.parse(text, "change"), "change");
    }

    /** A change of these documents, which messages call by that name; {@code -} is standard input. */
    public static ManifestChange of(List<Document> documents, String name) {
        return new ManifestChange(
                AppliedObjects.of(documents, name), name.equals("-") ? List.of(AppliedObjects.APPLY, name) : List.of());
    }

    /** This change and another, applied together. */
    public ManifestChange and(ManifestChange other) {

        return new ManifestChange(
                applied.and(other.applied), other.arguments.isEmpty() ? List.of() : followedBy(other.arguments));
    }

    /** With that namespace for the objects that name none, as {@code kubectl apply --namespace} gives. */
    public ManifestChange into(String namespace) {
        return new ManifestChange(applied.into(namespace), followedBy(List.of(AppliedObjects.INTO, namespace)));
    }

    private List<String> followedBy(List<String> more) {
        return arguments.isEmpty()
                ? arguments
                : Stream.concat(arguments.stream(), more.stream()).toList();
    }

    /** What is applied: all that was read, but for the Helm hooks that only a test, a rollback or a deletion runs. */
    public List<Document> objects() {
        return applied.objects();
    }

    /** A change of only these objects, which may be none. */
    public static ManifestChange ofOnly(List<Document> objects) {
        return new ManifestChange(new AppliedObjects(objects), List.of());
    }

    AppliedObjects applied() {
        return applied;
    }

    List<String> arguments() {
        return arguments;
    }
}
