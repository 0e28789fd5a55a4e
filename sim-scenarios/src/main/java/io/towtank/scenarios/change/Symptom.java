package io.towtank.scenarios.change;

import java.util.List;

/**
 * Something that is wrong at the end of one run.
 *
 * @param aspect with the object, what is compared between the runs with a change and those without
 * @param severity more is worse
 * @param doubted whether a gap could make it untrue
 */
record Symptom(String aspect, String object, int severity, String code, String text, boolean doubted) {
    List<String> identity() {
        return List.of(aspect, object);
    }
}
