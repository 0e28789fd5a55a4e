package io.towtank.core.schema;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of an object that users write. It is immutable, and each method gives a changed copy.
 *
 * <pre>{@code
 * static final Form FORM = Form.EMPTY.required("every", Types.DURATION, "The time between two passes.");
 * long period = FORM.check(input).get("every").duration();
 * }</pre>
 */
public final class Form extends ValueType {
    public static final Form EMPTY = new Form(List.of(), List.of());

    private record Field(
            String name,
            ValueType type,
            String description,
            @Nullable Object fallback,
            boolean required) {}

    private final List<Field> fields;
    private final List<ValueType> rules;

    private Form(List<Field> fields, List<ValueType> rules) {
        super(null, "", List.of());
        this.fields = fields;
        this.rules = rules;
    }

    public Form field(String name, ValueType type, String description) {
        return plus(new Field(name, type, description, null, false));
    }

    /** A field whose absence means that value. */
    public Form field(String name, ValueType type, Object fallback, String description) {
        return plus(new Field(name, type, description, fallback, false));
    }

    public Form required(String name, ValueType type, String description) {
        return plus(new Field(name, type, description, null, true));
    }

    /** A copy with the fields and rules of another form too. */
    public Form and(Form other) {
        return new Form(joined(fields, other.fields), joined(rules, other.rules));
    }

    /** Tells an editor that just one of those fields is given. */
    public Form exactlyOne(String... names) {
        return rule("oneOf", Arrays.stream(names).map(Form::having).toList());
    }

    /** Tells an editor that one of those fields is given, or more. */
    public Form atLeastOne(String... names) {
        return rule("anyOf", Arrays.stream(names).map(Form::having).toList());
    }

    /** Tells an editor of any other rule, in keywords of JSON Schema and their values. */
    public Form rule(Object... keywordsAndValues) {
        return new Form(fields, joined(rules, List.of(ANY.with(keywordsAndValues))));
    }

    /** The condition, for a rule, that those fields are given. */
    public static ValueType having(String... names) {
        return ANY.with("required", List.of(names));
    }

    /** The condition, for a rule, that the field is of that type if it is given. */
    public static ValueType where(String name, ValueType type) {
        return ANY.with("properties", ANY.with(name, type));
    }

    public List<String> names() {
        List<String> names = new ArrayList<>(fields.size());
        for (Field field : fields) {
            names.add(field.name());
        }
        return names;
    }

    public ValueType typeOf(String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow()
                .type();
    }

    /** Refuses a field that is not in this form, and gives the input back. */
    public Input check(Input input) {
        return input.only("field", names());
    }

    private Form plus(Field field) {
        return new Form(joined(fields, List.of(field)), rules);
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        List<T> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    @Override
    Fields render(Map<String, Fields> definitions) {
        Fields.Builder properties = Fields.builder();
        for (Field field : fields) {
            ValueType described = field.type().with("description", field.description());
            properties.put(
                    field.name(),
                    (field.fallback() == null ? described : described.with("default", field.fallback()))
                            .render(definitions));
        }
        return Fields.of("type", "object", "additionalProperties", false, "properties", properties.build())
                .withUnlessZero(
                        "required",
                        fields.stream().filter(Field::required).map(Field::name).toList())
                .withUnlessZero(
                        "allOf",
                        rules.stream().map(rule -> rule.render(definitions)).toList());
    }
}
