package io.towtank.scenarios.checks;

import io.towtank.core.model.Selector;

/** The objects that a check is about. An empty namespace or name stands for any. */
record Subjects(String namespace, String name, Selector selector) {
    static final Subjects ALL = new Subjects("", "", Selector.EVERYTHING);
}
