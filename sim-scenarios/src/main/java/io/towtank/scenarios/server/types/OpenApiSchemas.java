package io.towtank.scenarios.server.types;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the schemas of one OpenAPI v3 document. Those of built-in kinds have types, but no descriptions. */
public final class OpenApiSchemas {
    private static final Fields STRING = Fields.of("type", "string");

    private final Map<String, Fields> schemas = new LinkedHashMap<>();

    /** Adds a kind and all that it refers to. The definition's schema counts if the kind is not built in. */
    public void add(String apiVersion, String kind, Fields definedSchema) {
        ApiType type = ApiTypes.ofKind(apiVersion, kind);
        String name = schemaName(apiVersion + "." + kind);
        Fields schema = type != null
                ? schemaOf(type)
                : definedSchema
                        .withDefault("type", "object")
                        .edit(
                                "properties",
                                own -> own.withDefault("apiVersion", STRING)
                                        .withDefault("kind", STRING)
                                        .with("metadata", reference(ApiTypes.named(ApiTypes.META_V1 + ".ObjectMeta"))));
        String version = apiVersion.substring(apiVersion.indexOf('/') + 1);
        Fields identity = Fields.of("group", Kind.groupOf(apiVersion), "version", version, "kind", kind);
        schemas.put(name, schema.with("x-kubernetes-group-version-kind", List.of(identity)));
    }

    public Fields toFields() {
        Fields.Builder all = Fields.builder();
        schemas.forEach(all::put);
        return all.build();
    }

    private static String schemaName(String typeName) {
        return typeName.replace('/', '.');
    }

    private Fields reference(ApiType type) {
        String name = schemaName(type.name());
        // The name is taken first, because a type may refer to itself.
        if (schemas.putIfAbsent(name, Fields.EMPTY) == null) {
            schemas.put(name, schemaOf(type));
        }
        return Fields.of("$ref", "#/components/schemas/" + name);
    }

    private Fields schemaOf(ApiType type) {
        if (type.isUnion()) {
            return Fields.EMPTY;
        }
        Fields.Builder properties = Fields.builder();
        List<String> required = new ArrayList<>();
        addProperties(type, properties, required);
        return Fields.of("type", "object", "properties", properties.build()).withUnlessZero("required", required);
    }

    private void addProperties(ApiType type, Fields.Builder properties, List<String> required) {
        for (ApiField field : type.fields()) {
            if (field.isInline()) {
                addProperties(field.message(), properties, required);
            } else {
                properties.put(field.name(), property(field));
                if (field.required()) {
                    required.add(field.name());
                }
            }
        }
    }

    private Fields property(ApiField field) {
        Fields element =
                switch (field.type()) {
                    case "string", "quantity", "duration" -> STRING;
                    case "bytes" -> STRING.with("format", "byte");
                    case "time", "microTime" -> STRING.with("format", "date-time");
                    case "bool" -> Fields.of("type", "boolean");
                    case "int32", "int64" -> Fields.of("type", "integer", "format", field.type());
                    case "double" -> Fields.of("type", "number");
                    case "intOrString" -> namedScalar("IntOrString", Fields.of("x-kubernetes-int-or-string", true));
                    case "json" -> Fields.of("x-kubernetes-preserve-unknown-fields", true);
                    default -> reference(field.message());
                };
        return switch (field.shape()) {
            case LIST -> Fields.of("type", "array", "items", element);
            case MAP -> Fields.of("type", "object", "additionalProperties", element);
            case POINTER, VALUE -> element;
        };
    }

    private Fields namedScalar(String name, Fields schema) {
        schemas.put(name, schema);
        return Fields.of("$ref", "#/components/schemas/" + name);
    }
}
