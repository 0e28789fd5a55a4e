package io.towtank.core.diagnostic;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Key;
import java.util.List;

/** A user's word that some gaps do not matter: a gap's code, {@code KIND/NAME} or {@code NAMESPACE/KIND/NAME}. */
public record Assumption(String text) {
    public static final String SYNTAX = "[^/\\s,]+(/[^/\\s,]+){0,2}";

    /** @throws BadInputException if the text has none of those forms */
    public Assumption {
        if (!text.matches(SYNTAX)) {
            throw new BadInputException(
                    "\"" + text + "\" cannot be assumed: give a gap's code, KIND/NAME or NAMESPACE/KIND/NAME");
        }
    }

    public boolean covers(Diagnostic gap) {
        List<String> parts = List.of(text.split("/", -1));
        if (parts.size() == 1) {
            return text.equals(gap.code());
        }
        Key<?> object = gap.object().orElse(null);
        return object != null
                && object.name().equals(parts.get(parts.size() - 1))
                && object.kind().isCalled(parts.get(parts.size() - 2))
                && (parts.size() == 2 || object.namespace().equals(parts.get(0)));
    }
}
