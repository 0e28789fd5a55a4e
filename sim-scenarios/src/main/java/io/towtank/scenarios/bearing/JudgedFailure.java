package io.towtank.scenarios.bearing;

/** A failed assertion that has already looked at the gaps, so that a test need not add them to its message. */
public final class JudgedFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    private final boolean inconclusive;

    /** It is inconclusive if a gap bears on what was asserted, and its message then lists those gaps. */
    public JudgedFailure(String message, boolean inconclusive) {
        super(message);
        this.inconclusive = inconclusive;
    }

    public boolean isInconclusive() {
        return inconclusive;
    }
}
