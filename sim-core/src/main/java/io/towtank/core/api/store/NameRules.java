package io.towtank.core.api.store;

import static io.towtank.core.api.store.Rules.invalid;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import java.util.Locale;

/** The syntax of names, labels and selectors. Every new pod comes through here, so it uses no regular expression. */
final class NameRules {
    private static final int LONGEST_LABEL = 63;
    private static final int LONGEST_SUBDOMAIN = 253;
    private static final String ENDS = "must start and end with an alphanumeric character";

    private record GoodLabels() {}

    private record GoodAnnotations() {}

    private NameRules() {}

    static void label(String field, String name) {
        atMost(field, name, LONGEST_LABEL);
        if (name.indexOf('.') >= 0) {
            throw invalid(field, name, "must not contain dots");
        }
        if (!isWord(name, 0, name.length(), false)) {
            throw invalid(
                    field,
                    name,
                    "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and "
                            + ENDS);
        }
    }

    static void subdomain(String field, String name) {
        atMost(field, name, LONGEST_SUBDOMAIN);
        int end = -1;
        while (end < name.length()) {
            int start = end + 1;
            end = name.indexOf('.', start);
            end = end < 0 ? name.length() : end;
            if (!isWord(name, start, end, false)) {
                throw invalid(
                        field,
                        name,
                        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or"
                                + " '.', and "
                                + ENDS);
            }
        }
    }

    /** The key of a label, annotation or taint: a name with an optional prefix, as in {@code example.com/MyName}. */
    static void qualified(String field, String key) {
        int slash = key.indexOf('/');
        if (slash >= 0) {
            subdomain(field, key.substring(0, slash));
        }
        if (key.length() - slash - 1 > LONGEST_LABEL) {
            throw invalid(field, key, "name part must be no more than " + LONGEST_LABEL + " characters");
        }
        if (!isWord(key, slash + 1, key.length(), true)) {
            throw invalid(
                    field, key, "name part must consist of alphanumeric characters, '-', '_' or '.', and " + ENDS);
        }
    }

    static void labelValue(String field, String value) {
        atMost(field, value, LONGEST_LABEL);
        if (!value.isEmpty() && !isWord(value, 0, value.length(), true)) {
            throw invalid(
                    field,
                    value,
                    "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and "
                            + ENDS);
        }
    }

    static void labels(Fields labels) {
        Rules.once(
                labels,
                GoodLabels.class,
                new GoodLabels(),
                fields -> Labels.of(fields).forEach((key, value) -> {
                    qualified(key, key);
                    labelValue(key, value);
                }));
    }

    static void annotations(Fields annotations) {
        Rules.once(
                annotations,
                GoodAnnotations.class,
                new GoodAnnotations(),
                fields -> fields.keys().forEach(key -> {
                    qualified(key, key.toLowerCase(Locale.ROOT));
                    fields.string(key);
                }));
    }

    static void selector(Fields selector) {
        Rules.inside(selector, "matchLabels", NameRules::labels);
        Rules.forEach(
                selector,
                "matchExpressions",
                expression -> requirement(expression, "In", "NotIn", "Exists", "DoesNotExist"));
        Selector.of(selector);
    }

    static void nodeSelector(Fields selector) {
        if (selector.list("nodeSelectorTerms").isEmpty()) {
            throw Rules.required("nodeSelectorTerms", "must have at least one node selector term");
        }
        Rules.forEach(selector, "nodeSelectorTerms", NameRules::nodeTerm);
    }

    static void nodeTerm(Fields term) {
        Rules.forEach(
                term,
                "matchExpressions",
                expression -> requirement(expression, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"));
        Rules.forEach(term, "matchFields", expression -> {
            Rules.requiredOneOf(expression, "key", "metadata.name");
            Rules.requiredOneOf(expression, "operator", "In", "NotIn");
            if (expression.list("values").size() != 1) {
                throw Rules.required(
                        "values", "must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
            }
        });
    }

    static void atMost(String field, String text, int most) {
        if (text.length() > most) {
            throw invalid(field, text, "must be no more than " + most + " characters");
        }
    }

    private static void requirement(Fields expression, String... operators) {
        qualified("key", expression.string("key", ""));
        String operator = Rules.requiredOneOf(expression, "operator", operators);
        int values = expression.strings("values").size();
        if (operator.endsWith("In") && values == 0) {
            throw Rules.required("values", "must be specified when `operator` is 'In' or 'NotIn'");
        } else if (operator.contains("Exist") && values > 0) {
            throw Rules.forbidden("values", "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        } else if ((operator.equals("Gt") || operator.equals("Lt")) && values != 1) {
            throw Rules.required("values", "must be specified single value when `operator` is 'Lt' or 'Gt'");
        }
    }

    /** Lower-case letters and digits with dashes between them; when loose, also capitals, dots and underscores. */
    private static boolean isWord(String text, int start, int end, boolean loose) {
        for (int i = start; i < end; i++) {
            char c = text.charAt(i);
            boolean alphanumeric = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (loose && c >= 'A' && c <= 'Z');
            boolean joiner = c == '-' || (loose && (c == '_' || c == '.'));
            if (!alphanumeric && !(joiner && i > start && i < end - 1)) {
                return false;
            }
        }
        return end > start;
    }
}
