package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.duplicate;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.text;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.Formats;
import io.towtank.core.api.rules.ListKeys;
import io.towtank.core.cel.ValidationRule;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks what Kubernetes adds to JSON Schema: its formats, list keys, embedded objects and CEL rules. */
final class SchemaExtensions {
    static final String RULES = "x-kubernetes-validations";
    static final String LIST_TYPE = "x-kubernetes-list-type";
    static final String EMBEDDED = "x-kubernetes-embedded-resource";

    private final Fields root;
    private final Consumer<BadInputException> uncompilable;
    private final IdentityHashMap<Fields, List<ValidationRule>> compiled = new IdentityHashMap<>();

    /** A value with its schema. {@code before} is the stored value, where one corresponds to it. */
    private record Place(
            Fields schema, String path, @Nullable Object before, Object value) {}

    SchemaExtensions(Fields schema, Consumer<BadInputException> uncompilable) {
        this.root = schema.with(EMBEDDED, true);
        this.uncompilable = uncompilable;
    }

    void validate(@Nullable Fields before, Fields after) {
        Place top = new Place(root, "", before, after);
        visit(top, SchemaExtensions::checkValue);
        visit(top, this::checkRules);
    }

    private static void visit(Place place, Consumer<Place> check) {
        check.accept(place);
        Fields schema = place.schema();
        if (place.value() instanceof Fields fields) {
            fields.forEach((key, inner) -> {
                Fields declared = CustomSchema.field(schema, key);
                if (declared != null && !Fields.NULL.equals(inner)) {
                    String step = !schema.has("properties")
                            ? "[" + key + "]"
                            : place.path().isEmpty() ? key : "." + key;
                    visit(
                            new Place(
                                    declared,
                                    place.path() + step,
                                    place.before() instanceof Fields old ? old.get(key) : null,
                                    inner),
                            check);
                }
            });
        } else if (place.value() instanceof List<?> list && schema.get("items") instanceof Fields items) {
            Map<Object, Object> stored = new HashMap<>();
            if (place.before() instanceof List<?> old && ("map".equals(schema.get(LIST_TYPE)) || old.equals(list))) {
                old.forEach(element -> stored.put(ListKeys.of(schema, element), element));
            }
            for (int i = 0; i < list.size(); i++) {
                visit(
                        new Place(
                                items,
                                place.path() + "[" + i + "]",
                                stored.get(ListKeys.of(schema, list.get(i))),
                                list.get(i)),
                        check);
            }
        }
    }

    private static void checkValue(Place place) {
        Fields schema = place.schema();
        if (place.value().equals(place.before())) {
            return;
        }
        if (place.value() instanceof String text
                && schema.get("format") instanceof String format
                && !Formats.accepts(format, text)) {
            throw invalid(
                    place.path(), text, place.path() + " in body must be of type " + format + ": \"" + text + "\"");
        } else if (place.value() instanceof List<?> list
                && !schema.string(LIST_TYPE, "atomic").equals("atomic")) {
            Set<Object> keys = new HashSet<>();
            for (int i = 0; i < list.size(); i++) {
                Object key = ListKeys.of(schema, list.get(i));
                if (!keys.add(key)) {
                    throw duplicate(place.path() + "[" + i + "]", key);
                }
            }
        } else if (place.value() instanceof Fields object && !place.path().isEmpty() && schema.bool(EMBEDDED, false)) {
            under(place.path(), () -> List.of("apiVersion", "kind").forEach(key -> text(object, key)));
        }
    }

    private void checkRules(Place place) {
        if (place.schema().has(RULES)) {
            for (ValidationRule rule : compiled.computeIfAbsent(place.schema(), this::compile)) {
                under(place.path(), () -> rule.check(place.before(), place.value()));
            }
        }
    }

    private List<ValidationRule> compile(Fields schema) {
        List<ValidationRule> rules = new ArrayList<>();
        for (Fields entry : schema.objects(RULES)) {
            try {
                rules.add(new ValidationRule(schema, entry));
            } catch (BadInputException problem) {
                uncompilable.accept(problem);
            }
        }
        return rules;
    }
}
