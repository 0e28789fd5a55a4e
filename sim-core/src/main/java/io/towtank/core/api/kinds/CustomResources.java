package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules of one version of a custom resource, from its CustomResourceDefinition. */
final class CustomResources extends KindRules<Unstructured> {
    private final String apiVersion;
    private final Fields schema;
    private final List<Fields> printerColumns;
    private final Reporter reporter;
    private @Nullable SchemaValidator validator;

    private CustomResources(Fields definition, Fields version, Reporter reporter) {
        super(kind(definition));
        this.apiVersion = kind().group() + "/" + version.string("name", "");
        this.schema = version.object("schema").object("openAPIV3Schema");
        this.printerColumns = version.objects("additionalPrinterColumns");
        this.reporter = reporter;
        if (version.object("subresources").has("status")) {
            addSubresources("status");
        }
        if (version.object("subresources").get("scale") instanceof Fields scale) {
            addScale(
                    scale.string("specReplicasPath", ".spec.replicas"),
                    scale.string("statusReplicasPath", ".status.replicas"),
                    scale.string("labelSelectorPath", ""));
        }
        definition.object("names").strings("categories").forEach(this::addCategory);
        for (Fields field : version.objects("selectableFields")) {
            addSelectableFields(field.string("jsonPath", "").replaceFirst("^\\.", ""));
        }
    }

    static Kind<Unstructured> kind(Fields definition) {
        Fields names = definition.object("names");
        String version =
                storageFirst(definition).findFirst().orElse(Fields.EMPTY).string("name", "v1");
        return Kind.of(
                definition.string("group", "") + "/" + version,
                names.string("kind", ""),
                names.string("plural", ""),
                !definition.string("scope", "").equals("Cluster"),
                names.strings("shortNames"));
    }

    /** Only a file can bring a malformed definition. Like one that is never established, it serves nothing. */
    static List<CustomResources> served(Fields definition, Reporter reporter) {
        try {
            return storageFirst(definition)
                    .filter(version -> version.bool("served", true))
                    .map(version -> new CustomResources(definition, version, reporter))
                    .toList();
        } catch (BadInputException malformed) {
            return List.of();
        }
    }

    private static Stream<Fields> storageFirst(Fields definition) {
        return definition.objects("versions").stream()
                .sorted(Comparator.comparing(each -> !each.bool("storage", false)));
    }

    @Override
    public String apiVersion() {
        return apiVersion;
    }

    @Override
    public Fields schema() {
        return schema;
    }

    @Override
    public Unstructured withDefaults(Unstructured object) {
        return object.withBody(
                (Fields) CustomSchema.defaulted(schema, CustomSchema.pruned(schema, object.body(), unknown -> {})));
    }

    /** A dump may hold objects that are older than their schema. */
    @Override
    public void validateCreate(Unstructured object, boolean snapshot) {
        if (!snapshot) {
            validate(null, object);
        }
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        validate(before, after);
    }

    private void validate(@Nullable Unstructured before, Unstructured after) {
        if (!schema.isEmpty()) {
            validator = validator == null ? new SchemaValidator(kind(), schema, reporter) : validator;
            validator.validate(before, after);
        }
    }

    /** The schema covers the status too. */
    @Override
    public boolean sameContent(Unstructured before, Unstructured after) {
        return before.body().equals(after.body());
    }

    @Override
    public List<Column> columns() {
        return printerColumns.isEmpty()
                ? super.columns()
                : Stream.concat(Stream.of(Column.NAME), printerColumns.stream().map(CustomResources::column))
                        .toList();
    }

    private static Column column(Fields declared) {
        String path = declared.string("jsonPath", "");
        String type = declared.string("type", "string");
        return new Column(
                declared.string("name", ""),
                type,
                declared.number("priority", 0),
                row -> type.equals("date")
                        ? row.age(path, "")
                        : Objects.requireNonNullElse(new FieldPath(path).first(row.fields()), Fields.NULL));
    }
}
