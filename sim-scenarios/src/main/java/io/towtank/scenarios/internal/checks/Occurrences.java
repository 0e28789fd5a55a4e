package io.towtank.scenarios.internal.checks;

import io.towtank.core.model.ApiObject;
import java.util.ArrayList;
import java.util.List;

/** A probe that counts how often something has happened, and keeps the first few times to show. */
abstract class Occurrences implements Probe {
    private static final int MOST_SHOWN = 3;

    private final Count allowed;
    private final List<ApiObject> subjects = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();
    private long total;

    Occurrences(Count allowed) {
        this.allowed = allowed;
    }

    /** Counts one more, and answers true, as {@link #observe} then must. */
    final boolean add(ApiObject subject, String text) {
        if (++total <= MOST_SHOWN) {
            subjects.add(subject);
            texts.add(text);
        }
        return true;
    }

    @Override
    public final boolean holds() {
        return allowed.allows(total);
    }

    @Override
    public final String found() {
        return total == 0 ? "0" : total + " (" + String.join("; ", texts) + (total > MOST_SHOWN ? "; ...)" : ")");
    }

    @Override
    public final List<ApiObject> witnesses() {
        return List.copyOf(subjects);
    }
}
