package io.towtank.scenarios.report;

import io.towtank.core.journal.Entry;
import io.towtank.core.model.Key;
import org.jspecify.annotations.Nullable;

/** One line of a story, and the line that caused it. Stories share their links, so two are equal only if identical. */
final class Link {
    final long entry;
    /** Its place among the lines. A remark on an entry comes just before that entry's own line. */
    final long order;

    final long time;
    final String actor;
    final Key<?> about;
    final String text;
    final @Nullable Link cause;
    /** Whether it has a cause which the journal no longer retains. */
    final boolean cut;

    Link(Entry source, String text, @Nullable Link cause, boolean cut) {
        this(source, 2 * source.id(), text, cause, cut);
    }

    private Link(Entry source, long order, String text, @Nullable Link cause, boolean cut) {
        this.entry = source.id();
        this.order = order;
        this.time = source.time();
        this.actor = source.actor();
        this.about = source.about();
        this.text = text;
        this.cause = cause;
        this.cut = cut;
    }

    static Link remark(Entry source, String text) {
        return new Link(source, 2 * source.id() - 1, text, null, false);
    }
}
