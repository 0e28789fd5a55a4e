package io.towtank.scenarios.change;

import io.towtank.scenarios.script.Excess;

/**
 * How bad a symptom is.
 *
 * @param value more is worse, and 0 is not at all
 * @param margin by how much another run may exceed it through its timing alone
 * @param words the value for people; empty if the symptom's text tells it
 */
record Severity(double value, double margin, String words) {
    private static final double RELATIVE_MARGIN = 0.25;

    static final Severity NONE = exactly(0);

    static Severity exactly(int count) {
        return new Severity(count, 0, "");
    }

    /** Of a sum that depends on when the run ends, which may let one more of its {@code largestPart} in. */
    static Severity about(double value, double largestPart, String words) {
        return new Severity(value, RELATIVE_MARGIN * value + largestPart, words);
    }

    /** Of a failed check. Only what still moves after the change depends on timing. */
    static Severity of(Excess excess) {
        long moved = Math.abs(excess.worst() - excess.before());
        return new Severity(
                1.0 + (double) excess.worst(),
                moved == 0 ? 0 : RELATIVE_MARGIN * (double) moved + 1,
                "off by " + excess.worst());
    }

    boolean isWorseThan(Severity usual) {
        return value > usual.value + usual.margin;
    }

    /** The one that it takes more to be worse than. */
    Severity max(Severity other) {
        return other.value + other.margin > value + margin ? other : this;
    }

    /** A further line for a finding that is also there without the change; or an empty text. */
    String against(Severity usual) {
        return usual.words.isEmpty() ? "" : "\nwith the change: " + words + "; without it: " + usual.words;
    }
}
