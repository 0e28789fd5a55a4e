package io.towtank.core.diagnostic;

import io.towtank.core.model.BadInputException;

/** Takes diagnostics. One that is repeated is told once, so report it whenever it applies. */
@FunctionalInterface
public interface Reporter {
    void report(Diagnostic diagnostic);

    /** Reports a likely mistake in the input. */
    default void mistake(String code, String text) {
        report(Diagnostic.mistake(code, text));
    }

    /** Reports a likely mistake at the place of that complaint. */
    default void mistake(String code, BadInputException complaint) {
        report(Diagnostic.mistake(code, "").saying(complaint));
    }

    /** Reports something about the run that its user would want to know. */
    default void finding(String code, String text) {
        report(Diagnostic.finding(code, text));
    }
}
