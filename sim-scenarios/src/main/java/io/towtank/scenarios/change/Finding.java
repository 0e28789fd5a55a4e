package io.towtank.scenarios.change;

/**
 * One thing that a change makes worse.
 *
 * @param code the name of its kind, such as {@code pending}. Unlike the text, it is meant for programs.
 * @param object {@code NAMESPACE/KIND/NAME}, or {@code cluster}
 * @param text the cause in a line or two, which quotes the component's own message
 * @param seed the first that shows it
 * @param runs how many of the seeds show it
 * @param replay the shell command that shows it again; empty for what was made in code
 */
public record Finding(String code, String object, String text, long seed, int runs, String replay) {
    Finding inOneMoreRun() {
        return new Finding(code, object, text, seed, runs + 1, replay);
    }

    @Override
    public String toString() {
        return object + " [" + code + "]: " + text;
    }
}
