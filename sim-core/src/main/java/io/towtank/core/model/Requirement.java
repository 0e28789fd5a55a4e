package io.towtank.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One condition on one label, as in a selector's {@code matchExpressions}. */
public record Requirement(String key, Operator operator, List<String> values) {
    /** How the label is compared. Only node selectors take {@code Gt} and {@code Lt}. */
    public enum Operator {
        IN("In"),
        NOT_IN("NotIn"),
        EXISTS("Exists"),
        DOES_NOT_EXIST("DoesNotExist"),
        GT("Gt"),
        LT("Lt");

        private final String text;

        Operator(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    public Requirement {
        values = List.copyOf(values);
    }

    public static Requirement of(Fields expression) {
        return new Requirement(
                expression.string("key", ""),
                Enums.constant(Operator.class, expression, "operator", null),
                expression.strings("values"));
    }

    public boolean matches(Labels labels) {
        return accepts(labels.get(key));
    }

    /** Whether a label with that value, or for {@code null} its absence, meets this requirement. */
    public boolean accepts(@Nullable String value) {
        return switch (operator) {
            case IN -> value != null && values.contains(value);
            case NOT_IN -> value == null || !values.contains(value);
            case EXISTS -> value != null;
            case DOES_NOT_EXIST -> value == null;
            case GT, LT -> value != null && values.size() == 1 && compares(value);
        };
    }

    private boolean compares(String value) {
        try {
            int order = Long.compare(Long.parseLong(value), Long.parseLong(values.get(0)));
            return operator == Operator.GT ? order > 0 : order < 0;
        } catch (NumberFormatException notANumber) {
            return false;
        }
    }

    @Override
    public String toString() {
        String joined = String.join(",", values);
        return switch (operator) {
            case IN -> values.size() == 1 ? key + "=" + joined : key + " in (" + joined + ")";
            case NOT_IN -> values.size() == 1 ? key + "!=" + joined : key + " notin (" + joined + ")";
            case EXISTS -> key;
            case DOES_NOT_EXIST -> "!" + key;
            case GT -> key + ">" + joined;
            case LT -> key + "<" + joined;
        };
    }
}
