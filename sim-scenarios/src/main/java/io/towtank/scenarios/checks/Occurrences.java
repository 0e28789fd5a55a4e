package io.towtank.scenarios.checks;

import io.towtank.core.model.ApiObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A tally of how often something has happened, which keeps the first few times to show. */
abstract class Occurrences extends Tally {
    private static final int MOST_SHOWN = 3;

    private final List<ApiObject> subjects = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();

    Occurrences(Count allowed) {
        super(allowed);
    }

    /** Counts one more, and answers true, as {@link #observe} then must. */
    final boolean add(@Nullable ApiObject subject, String text) {
        if (total() < MOST_SHOWN) {
            texts.add(text);
            if (subject != null) {
                subjects.add(subject);
            }
        }
        return add(1);
    }

    @Override
    public final String found() {
        return total() == 0 ? "0" : total() + " (" + String.join("; ", texts) + (total() > MOST_SHOWN ? "; ...)" : ")");
    }

    @Override
    public final List<ApiObject> witnesses() {
        return List.copyOf(subjects);
    }
}
