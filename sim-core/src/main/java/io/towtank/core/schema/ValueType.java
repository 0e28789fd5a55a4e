package io.towtank.core.schema;

import io.towtank.core.model.Fields;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a field takes, as keywords of JSON Schema. It is immutable, and no JSON is made until it is asked for. */
public sealed class ValueType permits Form {
    public static final ValueType ANY = new ValueType(null, "", List.of());

    private final @Nullable ValueType base;
    private final String name;
    private final List<Object> keywords;

    ValueType(@Nullable ValueType base, String name, List<Object> keywords) {
        this.base = base;
        this.name = name;
        this.keywords = keywords;
    }

    /** A copy with these keywords and values, in turn. A value may be a type, or a list of types. */
    public ValueType with(Object... keywordsAndValues) {
        return new ValueType(this, "", List.of(keywordsAndValues));
    }

    /** This type as one of the schema's definitions, so that it is written once however often it is used. */
    public ValueType named(String definition) {
        return new ValueType(this, definition, List.of());
    }

    /** A value of this type, or of one of the others. */
    public ValueType or(ValueType... others) {
        return ANY.with(
                "anyOf", Stream.concat(Stream.of(this), Arrays.stream(others)).toList());
    }

    /** A list of such values. */
    public ValueType list() {
        return ANY.with("type", "array", "items", this);
    }

    /** An object with any keys, and such values. */
    public ValueType map() {
        return ANY.with("type", "object", "additionalProperties", this);
    }

    /** The whole JSON Schema of such a value. */
    public Fields toSchema() {
        Map<String, Fields> definitions = new LinkedHashMap<>();
        return render(definitions).with("definitions", Fields.from(definitions));
    }

    Fields render(Map<String, Fields> definitions) {
        if (!name.isEmpty() && base != null) {
            if (!definitions.containsKey(name)) {
                definitions.put(name, base.render(definitions));
            }
            return Fields.of("$ref", "#/definitions/" + name);
        }
        Fields json = base == null ? Fields.EMPTY : base.render(definitions);
        // Draft 7 ignores whatever stands beside a reference.
        json = json.has("$ref") ? Fields.of("allOf", List.of(json)) : json;
        for (int i = 0; i < keywords.size(); i += 2) {
            json = json.with((String) keywords.get(i), rendered(keywords.get(i + 1), definitions));
        }
        return json;
    }

    private static Object rendered(Object value, Map<String, Fields> definitions) {
        if (value instanceof List<?> list) {
            return list.stream().map(element -> rendered(element, definitions)).toList();
        }
        return value instanceof ValueType type ? type.render(definitions) : value;
    }
}
