package io.towtank.core.api.rules;

import static io.towtank.core.api.rules.Validation.invalid;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The syntax of names, labels and selectors. Every new pod comes through here, so it uses no regular expression. */
public final class NameRules {
    private static final int LONGEST_LABEL = 63;
    private static final int LONGEST_SUBDOMAIN = 253;
    private static final int MAX_ANNOTATION_BYTES = 256 << 10;
    private static final String ENDS = "must start and end with an alphanumeric character";

    private record GoodLabels() {}

    private record GoodAnnotations() {}

    private NameRules() {}

    public static void label(String field, String name) {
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

    public static void subdomain(String field, String name) {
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

    /** A label that starts with a letter, as RFC 1035 asks. */
    public static void letterLabel(String field, String name) {
        atMost(field, name, LONGEST_LABEL);
        if (!isWord(name, 0, name.length(), false) || Character.isDigit(name.charAt(0))) {
            throw invalid(
                    field,
                    name,
                    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character");
        }
    }

    /** The key of a label, annotation or taint: a name with an optional prefix, as in {@code example.com/MyName}. */
    public static void qualified(String field, String key) {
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

    public static void labelValue(String field, String value) {
        atMost(field, value, LONGEST_LABEL);
        if (!value.isEmpty() && !isWord(value, 0, value.length(), true)) {
            throw invalid(
                    field,
                    value,
                    "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and "
                            + ENDS);
        }
    }

    public static void labels(Fields labels) {
        Validation.once(
                labels,
                GoodLabels.class,
                new GoodLabels(),
                fields -> Labels.of(fields).forEach((key, value) -> {
                    qualified(key, key);
                    labelValue(key, value);
                }));
    }

    public static void annotations(Fields annotations) {
        if (annotations.isEmpty()) {
            return;
        }
        Validation.once(annotations, GoodAnnotations.class, new GoodAnnotations(), fields -> {
            long bytes = 0;
            for (String key : fields.keys()) {
                qualified(key, key.toLowerCase(Locale.ROOT));
                bytes += key.length() + fields.string(key, "").getBytes(StandardCharsets.UTF_8).length;
            }
            if (bytes > MAX_ANNOTATION_BYTES) {
                throw Validation.tooLong("", MAX_ANNOTATION_BYTES);
            }
        });
    }

    public static void selector(Fields selector) {
        Validation.inside(selector, "matchLabels", NameRules::labels);
        Validation.forEach(
                selector,
                "matchExpressions",
                expression -> requirement(expression, "In", "NotIn", "Exists", "DoesNotExist"));
        Selector.of(selector);
    }

    public static void nodeSelector(Fields selector) {
        if (selector.list("nodeSelectorTerms").isEmpty()) {
            throw Validation.required("nodeSelectorTerms", "must have at least one node selector term");
        }
        Validation.forEach(selector, "nodeSelectorTerms", NameRules::nodeTerm);
    }

    public static void nodeTerm(Fields term) {
        Validation.forEach(
                term,
                "matchExpressions",
                expression -> requirement(expression, "In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"));
        Validation.forEach(term, "matchFields", expression -> {
            Validation.requiredOneOf(expression, "key", "metadata.name");
            Validation.requiredOneOf(expression, "operator", "In", "NotIn");
            if (expression.list("values").size() != 1) {
                throw Validation.required(
                        "values", "must be only one value when `operator` is 'In' or 'NotIn' for node field selector");
            }
        });
    }

    public static void atMost(String field, String text, int most) {
        if (text.length() > most) {
            throw invalid(field, text, "must be no more than " + most + " characters");
        }
    }

    private static void requirement(Fields expression, String... operators) {
        qualified("key", expression.string("key", ""));
        String operator = Validation.requiredOneOf(expression, "operator", operators);
        int values = expression.strings("values").size();
        if (operator.endsWith("In") && values == 0) {
            throw Validation.required("values", "must be specified when `operator` is 'In' or 'NotIn'");
        } else if (operator.contains("Exist") && values > 0) {
            throw Validation.forbidden("values", "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        } else if ((operator.equals("Gt") || operator.equals("Lt")) && values != 1) {
            throw Validation.required("values", "must be specified single value when `operator` is 'Lt' or 'Gt'");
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
