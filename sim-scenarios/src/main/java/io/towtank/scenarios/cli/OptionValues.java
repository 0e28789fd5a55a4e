package io.towtank.scenarios.cli;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Position;
import java.time.Duration;
import java.util.function.Supplier;

/** Reads the values of options, with errors that name the option. */
final class OptionValues {
    private OptionValues() {}

    static Duration duration(String option, String text) {
        return read(option, () -> Duration.ofNanos(Durations.parse(text)));
    }

    static <T> T read(String option, Supplier<T> value) {
        try {
            return value.get();
        } catch (BadInputException problem) {
            throw problem.at(Position.of(option));
        }
    }
}
