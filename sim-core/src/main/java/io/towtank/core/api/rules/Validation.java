package io.towtank.core.api.rules;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.text.Words;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The API server's field errors, and the checks that many fields share. */
public final class Validation {
    private static final int LONGEST_SHOWN = 300;

    private Validation() {}

    public static BadInputException invalid(String field, @Nullable Object value, String why) {
        return error(field, "Invalid value: " + shown(value), why + templateAdvice(value));
    }

    public static BadInputException required(String field, String why) {
        return error(field, "Required value", why);
    }

    public static BadInputException forbidden(String field, String why) {
        return error(field, "Forbidden", why);
    }

    public static BadInputException duplicate(String field, Object value) {
        return error(field, "Duplicate value: " + shown(value), "");
    }

    public static BadInputException tooLong(String field, long mostBytes) {
        return error(field, "Too long", "may not be more than " + mostBytes + " bytes");
    }

    public static BadInputException unsupported(String field, Object value, List<?> supported) {
        return error(
                field,
                "Unsupported value: " + shown(value),
                "supported values: " + supported.stream().map(Validation::shown).collect(Collectors.joining(", ")));
    }

    /** The text under that key, which must not be empty. */
    public static String text(Fields fields, String key) {
        String text = fields.string(key, "");
        if (text.isEmpty()) {
            throw required(key, "");
        }
        return text;
    }

    /** The text under that key, which is empty or one of these. */
    public static String oneOf(Fields fields, String key, String... supported) {
        String text = fields.string(key, "");
        if (text.isEmpty() || List.of(supported).contains(text)) {
            return text;
        }

        throw new BadInputException(
                        unsupported(key, text, List.of(supported)).problem() + Words.hint(text, List.of(supported)))
                .under(key);
    }

    public static String requiredOneOf(Fields fields, String key, String... supported) {
        text(fields, key);
        return oneOf(fields, key, supported);
    }

    public static void notNegative(Fields fields, String... keys) {
        for (String key : keys) {
            if (fields.number(key, 0) < 0) {
                throw invalid(key, fields.get(key), "must be greater than or equal to 0");
            }
        }
    }

    public static void between(Fields fields, String key, long least, long most) {
        long value = fields.number(key, least);
        if (value < least || value > most) {
            throw invalid(key, value, "must be between " + least + " and " + most + ", inclusive");
        }
    }

    /** The number or percentage under that key, or 0. */
    public static long amount(Fields fields, String key, boolean atMostWhole) {
        if (!(fields.get(key) instanceof String text)) {
            notNegative(fields, key);
            return fields.number(key, 0);
        }
        if (!text.matches("\\d{1,9}%")) {
            throw invalid(
                    key,
                    text,
                    "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%', or '93%')");
        }
        long percent = Long.parseLong(text.substring(0, text.length() - 1));
        if (atMostWhole && percent > 100) {
            throw invalid(key, text, "must not be greater than 100%");
        }
        return percent;
    }

    public static void immutable(Fields before, Fields after, FieldPath path) {
        if (!path.all(before).equals(path.all(after))) {
            throw invalid(path.toString(), path.first(after), "field is immutable");
        }
    }

    /** Checks the object under that key, if there is one. */
    public static void inside(Fields fields, String key, Consumer<Fields> check) {
        if (fields.has(key)) {
            Fields inner = fields.object(key);
            under(key, () -> check.accept(inner));
        }
    }

    /** Checks each object of the list under that key. */
    public static void forEach(Fields fields, String key, Consumer<Fields> check) {
        fields.objects(key, element -> {
            check.accept(element);
            return element;
        });
    }

    public static void under(String path, Runnable check) {
        try {
            check.run();
        } catch (BadInputException problem) {
            throw problem.under(path);
        }
    }

    /** Runs a check that depends on these fields alone, unless they have passed the check that the mark stands for. */
    public static <M> void once(Fields fields, Class<M> type, M mark, Consumer<Fields> check) {
        fields.decoded(type, unchecked -> {
            check.accept(unchecked);
            return mark;
        });
    }

    private static BadInputException error(String field, String what, String why) {
        return new BadInputException(why.isEmpty() ? what : what + ": " + why).under(field);
    }

    private static String templateAdvice(@Nullable Object value) {
        return value instanceof String text && (text.contains("{{") || text.contains("${"))
                ? "; this is a template that has not been rendered, as `helm template` or `envsubst` would"
                : "";
    }

    private static String shown(@Nullable Object value) {
        String text = value == null ? "null" : Json.text(value);
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    }
}
