package io.towtank.core.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import io.towtank.core.api.rules.Formats;
import io.towtank.core.api.rules.ListKeys;
import io.towtank.core.model.Fields;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The CEL types of a structural schema, and the CEL values of what fits it. */
final class SchemaTypes {
    private static final List<String> RESERVED = List.of("""
        true false null in as break const continue else for function if import let loop package namespace return
        var void while""".split("\\s"));
    private static final Fields TEXT = Fields.of("type", "string");
    private static final Fields METADATA =
            Fields.of("type", "object", "properties", Fields.of("name", TEXT, "generateName", TEXT));

    private final Map<String, CelType> structs = new LinkedHashMap<>();

    Map<String, CelType> structs() {
        return structs;
    }

    CelType typeOf(Fields schema, String name) {
        return switch (schema.string("type", "")) {
            case "boolean" -> SimpleType.BOOL;
            case "integer" -> SimpleType.INT;
            case "number" -> SimpleType.DOUBLE;
            case "string" ->
                switch (schema.string("format", "")) {
                    case "byte" -> SimpleType.BYTES;
                    case "duration" -> SimpleType.DURATION;
                    case "date", "date-time" -> SimpleType.TIMESTAMP;
                    default -> SimpleType.STRING;
                };
            case "array" -> ListType.create(typeOf(schema.object("items"), name + ".@items"));
            case "object" ->
                schema.get("additionalProperties") instanceof Fields values
                        ? MapType.create(SimpleType.STRING, typeOf(values, name + ".@values"))
                        : struct(schema, name);
            default -> SimpleType.DYN;
        };
    }

    private CelType struct(Fields schema, String name) {
        Map<String, CelType> fields = new LinkedHashMap<>();
        Fields properties = properties(schema);
        for (String key : properties.keys()) {
            CelType type = typeOf(properties.object(key), name + "." + key);
            spellings(key).forEach(spelling -> fields.put(spelling, type));
        }
        CelType struct = Expression.struct(name, fields);
        structs.put(name, struct);
        return struct;
    }

    /** Of a whole object, a rule can always read its type and its name. */
    private static Fields properties(Fields schema) {
        Fields declared = schema.object("properties");
        return schema.bool("x-kubernetes-embedded-resource", false)
                ? declared.with("apiVersion", TEXT).with("kind", TEXT).with("metadata", METADATA)
                : declared;
    }

    private static List<String> spellings(String key) {
        return RESERVED.contains(key)
                ? List.of(key, "__" + key + "__")
                : List.of(key.replace("__", "__underscores__")
                        .replace(".", "__dot__")
                        .replace("-", "__dash__")
                        .replace("/", "__slash__"));
    }

    /** With {@code sorted}, sets and keyed lists get one order, so that they are equal whatever order they were given in. */
    static Object valueOf(Fields schema, Object value, boolean sorted) {
        if (value instanceof List<?> list) {
            Stream<?> elements =
                    sorted && !schema.string("x-kubernetes-list-type", "atomic").equals("atomic")
                            ? list.stream()
                                    .sorted(Comparator.comparing(
                                            element -> String.valueOf(ListKeys.of(schema, element))))
                            : list.stream();
            return elements.map(element -> valueOf(schema.object("items"), element, sorted))
                    .toList();
        } else if (value instanceof Fields fields) {
            return mapOf(schema, fields, sorted);
        } else if (value instanceof Number number && schema.has("type")) {
            return "number".equals(schema.get("type")) ? (Object) number.doubleValue() : (Object) number.longValue();
        } else if (value instanceof String text && Formats.accepts(schema.string("format", ""), text)) {
            return switch (schema.string("format", "")) {
                case "byte" -> CelByteString.of(Base64.getDecoder().decode(text));
                case "duration" -> Formats.duration(text);
                case "date", "date-time" -> Formats.time(text);
                default -> text;
            };
        }
        return Fields.NULL.equals(value) ? NullValue.NULL_VALUE : value;
    }

    private static Map<String, Object> mapOf(Fields schema, Fields fields, boolean sorted) {
        Map<String, Object> map = new LinkedHashMap<>();
        Fields properties = properties(schema);
        fields.forEach((key, inner) -> {
            if (!(properties.get(key) instanceof Fields declared)) {
                map.put(
                        key,
                        valueOf(
                                schema.get("additionalProperties") instanceof Fields values ? values : Fields.EMPTY,
                                inner,
                                sorted));
            } else if (!Fields.NULL.equals(inner)) {
                Object converted = valueOf(declared, inner, sorted);
                spellings(key).forEach(spelling -> map.put(spelling, converted));
            }
        });
        return map;
    }
}
