package io.towtank.scenarios;

import java.util.Locale;

/** The answer to a whole question, which JSON calls the {@code verdict}. Of several, the one declared first counts. */
public enum Conclusion {
    /** A check failed, and no gap bears on that check. */
    FAILED,
    /** There is no such failure, but a gap bears on some check or answer. */
    INCONCLUSIVE,
    /** All that was asked held. */
    PASSED,
    /** Nothing was asked. */
    UNCHECKED;

    /** Whether it may open a gate: the command's exit status is 0. */
    public boolean isClear() {
        return this == PASSED || this == UNCHECKED;
    }

    /** The conclusion of both questions together. */
    public Conclusion and(Conclusion other) {
        return compareTo(other) <= 0 ? this : other;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
