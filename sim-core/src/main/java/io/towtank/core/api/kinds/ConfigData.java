package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.invalid;

import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules that ConfigMaps and Secrets share. No message shows a value. */
final class ConfigData {
    static final int MAX_BYTES = 1 << 20;
    private static final Pattern KEY = Pattern.compile("[-._a-zA-Z0-9]+");

    private ConfigData() {}

    static void validateKeys(Fields body, String field) {
        for (String key : body.object(field).keys()) {
            validateKey(field + "[" + key + "]", key);
        }
    }

    static void validateKey(String place, String key) {
        NameRules.atMost(place, key, 253);
        if (!KEY.matcher(key).matches()) {
            throw invalid(place, key, "a valid config key must consist of alphanumeric characters, '-', '_' or '.'");
        } else if (key.equals(".") || key.equals("..")) {
            throw invalid(place, key, "must not be '" + key + "'");
        } else if (key.startsWith("..")) {
            throw invalid(place, key, "must not start with '..'");
        }
    }

    static long textBytes(Fields values) {
        return texts(values)
                .mapToLong(value -> value.getBytes(StandardCharsets.UTF_8).length)
                .sum();
    }

    static long decodedBytes(Fields base64) {
        return texts(base64)
                .mapToLong(
                        value -> value.chars().filter(c -> c > ' ' && c != '=').count() * 3 / 4)
                .sum();
    }

    private static Stream<String> texts(Fields values) {
        return IntStream.range(0, values.size())
                .mapToObj(values::valueAt)
                .filter(String.class::isInstance)
                .map(String.class::cast);
    }

    static void validateImmutable(Unstructured before, Unstructured after) {
        if (before.body().bool("immutable", false)) {
            for (String field : List.of("immutable", "data", "binaryData")) {
                boolean changed = field.equals("immutable")
                        ? !after.body().bool(field, false)
                        : !before.body().object(field).equals(after.body().object(field));
                if (changed) {
                    throw forbidden(field, "field is immutable when `immutable` is set");
                }
            }
        }
    }
}
