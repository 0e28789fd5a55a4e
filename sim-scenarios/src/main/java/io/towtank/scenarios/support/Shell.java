package io.towtank.scenarios.support;

/** Writes the commands that users paste into a shell. */
public final class Shell {
    private Shell() {}

    public static String quoted(String word) {
        return word.matches("[\\w./:=@%+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
