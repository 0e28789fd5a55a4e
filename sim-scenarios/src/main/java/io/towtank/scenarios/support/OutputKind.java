package io.towtank.scenarios.support;

import java.util.regex.Pattern;

/** What Towtank writes to files, and which existing files each kind may take the place of. */
public enum OutputKind {
    REPORT("a report", "html?", "\\A<!DOCTYPE html>.*<title>Towtank report</title>"),
    TRACE("a trace", "json", "\\A\\s*\\{\\s*\"traceEvents\""),
    METRICS("a table of metrics", "csv", "\\Ascenario,seed,node,metric,seconds,value\\R"),
    SHRUNK("a shrunk scenario", "ya?ml", "\\A" + OutputKind.SHRUNK_HEADING),
    /** A kubeconfig that has gained a second cluster is the user's own. */
    KUBECONFIG("a kubeconfig", "(?!)", "\\A(?!.*server:.*server:).*current-context: towtank\\R");

    /** The first line of a shrunk file, without which it would look like any scenario that a user wrote. */
    public static final String SHRUNK_HEADING = "# Written by towtank explore --shrink, which may write it again.";

    /** How many bytes of a file tell its kind. */
    static final int HEAD = 4096;

    private static final Pattern HTML = Pattern.compile("(?i)\\s*<(!DOCTYPE html|html)");
    private static final Pattern ONE_PLAIN_LINE = Pattern.compile("[\\w .!-]*\\R?");

    private final String noun;
    private final Pattern name;
    private final Pattern own;

    OutputKind(String noun, String ending, String own) {
        this.noun = noun;
        this.name = Pattern.compile("(?is).*\\.(" + ending + ")");
        this.own = Pattern.compile(own, Pattern.DOTALL);
    }

    /** Content decides. The ending of the name counts only for content that is no data, such as a placeholder. */
    boolean mayReplace(String fileName, String head) {
        boolean whole = head.length() < HEAD;
        if ((whole && head.isBlank()) || (own.matcher(head).find() && (whole || this != KUBECONFIG))) {
            return true;
        }
        return name.matcher(fileName).matches()
                && (ONE_PLAIN_LINE.matcher(head).matches()
                        || (this == REPORT && HTML.matcher(head).lookingAt()));
    }

    String noun() {
        return noun;
    }
}
