package io.towtank.scenarios.change;

import java.util.List;

/**
 * Something that is wrong at the end of one run.
 *
 * @param aspect with the object, what is compared between the runs with a change and those without
 * @param doubted whether a gap could make it untrue
 * @param behind for one of several causes, the code under which the object is reported; otherwise empty
 */
record Symptom(
        String aspect, String object, Severity severity, String code, String text, boolean doubted, String behind) {
    static final String CRASH_LOOP = "crash-loop";
    static final String DOWNTIME = "downtime";
    static final String CHECK = "check";

    Symptom(String aspect, String object, Severity severity, String code, String text, boolean doubted) {
        this(aspect, object, severity, code, text, doubted, "");
    }

    List<String> identity() {
        return List.of(aspect, object);
    }
}
