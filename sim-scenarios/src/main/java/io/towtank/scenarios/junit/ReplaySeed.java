package io.towtank.scenarios.junit;

import io.towtank.core.model.BadInputException;
import java.util.Optional;

/** Reads the seed to replay from a system property or the environment. */
final class ReplaySeed {
    static final String PROPERTY = "towtank.seed";

    /** Gradle hands the environment on to its test JVMs, but not its own system properties. */
    static final String VARIABLE = "TOWTANK_SEED";

    private ReplaySeed() {}

    static Optional<Long> requested(Optional<String> property) {
        Optional<String> given = property.filter(text -> !text.isBlank())
                .or(() -> Optional.ofNullable(System.getenv(VARIABLE)).filter(text -> !text.isBlank()));
        try {
            return given.map(text -> Long.parseLong(text.strip()));
        } catch (NumberFormatException e) {
            throw new BadInputException(PROPERTY + " must be a whole number, but is \"" + given.orElseThrow() + "\"");
        }
    }
}
