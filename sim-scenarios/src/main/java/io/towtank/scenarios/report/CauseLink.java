package io.towtank.scenarios.report;

import io.towtank.core.journal.Entry;
import io.towtank.core.model.Key;
import org.jspecify.annotations.Nullable;

/** One line of an explanation, and the line that caused it. Links are shared, and compared by identity. */
final class CauseLink {
    final long entry;
    /** Its place among the lines. A remark on an entry comes just before that entry's own line. */
    final long order;

    final long time;
    final String actor;
    final Key<?> about;
    final String text;
    final @Nullable CauseLink cause;
    /** Whether it has a cause which the journal no longer retains. */
    final boolean cut;

    CauseLink(Entry source, String text, @Nullable CauseLink cause, boolean cut) {
        this(source, 2 * source.id(), text, cause, cut);
    }

    private CauseLink(Entry source, long order, String text, @Nullable CauseLink cause, boolean cut) {
        this.entry = source.id();
        this.order = order;
        this.time = source.time();
        this.actor = source.actor();
        this.about = source.about();
        this.text = text;
        this.cause = cause;
        this.cut = cut;
    }

    static CauseLink remark(Entry source, String text) {
        return new CauseLink(source, 2 * source.id() - 1, text, null, false);
    }
}
