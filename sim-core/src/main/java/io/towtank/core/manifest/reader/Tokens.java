package io.towtank.core.manifest.reader;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Position;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A JSON or YAML text as a stream of tokens, one document after another. A key is a scalar. */
sealed interface Tokens permits JsonTokens, YamlTokens {
    enum Token {
        MAP,
        LIST,
        /** The end of a map or a list. */
        END,
        SCALAR,
        ALIAS,
        END_OF_TEXT
    }

    Token next() throws IOException;

    /** The current scalar, as {@code Fields} holds it. */
    Object scalar();

    String origin();

    int line();

    int column();

    default Position position() {
        return new Position(origin(), line(), column());
    }

    default BadInputException error(String problem) {
        return new BadInputException(position(), problem);
    }

    /** The anchor on the current token, or the one that an alias names. */
    default @Nullable String anchor() {
        return null;
    }

    default boolean isMergeKey() {
        return false;
    }

    /** Where the text of a literal block scalar ({@code |}) starts; null for any other token. */
    default @Nullable Position blockStart() {
        return null;
    }
}
