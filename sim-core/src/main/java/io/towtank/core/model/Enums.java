package io.towtank.core.model;

import io.towtank.core.text.Words;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the fields that take one of a few words. */
final class Enums {
    private Enums() {}

    /** The constant whose {@code toString} is the text under that key. Without a fallback, the text is required. */
    static <E extends Enum<E>> E constant(Class<E> type, Fields fields, String key, @Nullable E otherwise) {
        String text = fields.string(key, "");
        if (text.isEmpty() && otherwise != null) {
            return otherwise;
        }
        for (E constant : type.getEnumConstants()) {
            if (constant.toString().equals(text)) {
                return constant;
            }
        }
        List<String> known =
                Arrays.stream(type.getEnumConstants()).map(E::toString).toList();
        throw new BadInputException(Words.unknown("value", text, known)).under(key);
    }
}
