package io.towtank.core.cel;

import dev.cel.common.types.CelType;
import dev.cel.common.types.OptionalType;
import dev.cel.common.types.SimpleType;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One compiled entry of a schema's {@code x-kubernetes-validations}. */
public final class ValidationRule {
    private static final Pattern OLD_SELF = Pattern.compile("(?<![\\w.'\"])oldSelf\\b");

    private final Fields schema;
    private final Fields entry;
    private final boolean transition;
    private final Expression rule;
    private final @Nullable Expression message;

    /** Throws a {@code BadInputException} for an entry that does not compile. */
    public ValidationRule(Fields schema, Fields entry) {
        this.schema = schema;
        this.entry = entry;
        this.transition = isTransition(entry);
        SchemaTypes types = new SchemaTypes();
        CelType self = types.typeOf(schema, "selfType");
        Map<String, CelType> variables = Map.of(
                "self", self, "oldSelf", entry.bool("optionalOldSelf", false) ? OptionalType.create(self) : self);
        this.rule = compile("rule", variables, types, SimpleType.BOOL);
        this.message = entry.string("messageExpression", "").isEmpty()
                ? null
                : compile("messageExpression", variables, types, SimpleType.STRING);
    }

    /** Whether the entry's rule reads the stored value. */
    public static boolean isTransition(Fields entry) {
        return OLD_SELF.matcher(entry.string("rule", "")).find();
    }

    private Expression compile(String key, Map<String, CelType> variables, SchemaTypes types, CelType result) {
        String text = entry.string(key, "");
        Expression expression;
        try {
            expression = new Expression(text, variables, types.structs());
        } catch (BadInputException problem) {
            throw Validation.invalid(key, text, "compilation failed: " + problem.problem());
        }
        if (!expression.mayGive(result)) {
            throw Validation.invalid(key, text, "must evaluate to a " + result.name());
        }
        return expression;
    }

    /** Throws the rule's refusal. Only a transition rule can refuse a value that an update leaves unchanged. */
    public void check(@Nullable Object before, Object value) {
        boolean optional = entry.bool("optionalOldSelf", false);
        if (transition ? before == null && !optional : value.equals(before)) {
            return;
        }
        Optional<Object> old = Optional.ofNullable(before).map(given -> SchemaTypes.valueOf(schema, given, transition));
        Object self = SchemaTypes.valueOf(schema, value, transition);
        Map<String, Object> variables = optional
                ? Map.of("self", self, "oldSelf", old)
                : old.isEmpty() ? Map.of("self", self) : Map.of("self", self, "oldSelf", old.get());
        String type = schema.string("type", "");
        String text = entry.string("message", "").strip();
        try {
            if (Boolean.TRUE.equals(rule.evaluate(variables))) {
                return;
            }
        } catch (BadInputException failure) {
            throw Validation.invalid(
                    "", type, failure.problem() + " evaluating rule: " + (text.isEmpty() ? source() : text));
        }
        String why = computedMessage(variables).orElse(text.isEmpty() ? "failed rule: " + source() : text);
        String field = entry.string("fieldPath", "").replaceFirst("^\\.", "").replace("'", "");
        throw switch (entry.string("reason", "")) {
            case "FieldValueForbidden" -> Validation.forbidden(field, why);
            case "FieldValueRequired" -> Validation.required(field, why);
            case "FieldValueDuplicate" -> Validation.duplicate(field, type);
            default -> Validation.invalid(field, type, why);
        };
    }

    private String source() {
        return entry.string("rule", "").strip();
    }

    /** As upstream, a {@code messageExpression} that fails or gives no single line is passed over. */
    private Optional<String> computedMessage(Map<String, Object> variables) {
        try {
            return Optional.ofNullable(message)
                    .map(expression -> expression.evaluate(variables).toString().strip())
                    .filter(text -> !text.isEmpty() && !text.contains("\n"));
        } catch (BadInputException failure) {
            return Optional.empty();
        }
    }
}
