package io.towtank.scenarios.change;

import java.util.List;

/**
 * Something that is wrong at the end of one run.
 *
 * @param aspect with the object, what is compared between the runs with a change and those without
 * @param doubted whether a gap could make it untrue
 */
record Symptom(String aspect, String object, Severity severity, String code, String text, boolean doubted) {
    static final String DOWNTIME = "downtime";
    static final String CHECK = "check";

    List<String> identity() {
        return List.of(aspect, object);
    }
}
