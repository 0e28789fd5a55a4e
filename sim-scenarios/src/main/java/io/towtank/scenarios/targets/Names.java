package io.towtank.scenarios.targets;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Selector;

/** Kinds, objects and selectors as they are written for kubectl. */
public final class Names {
    private Names() {}

    /** As in {@code deployment}. */
    public static String of(Kind<?> kind) {
        return Keys.word(kind);
    }

    /** As in {@code deployment/web}. */
    public static String of(Key<?> key) {
        return of(key.kind()) + "/" + key.name();
    }

    /** Reads a label selector such as {@code app=web}; one that is left out selects everything. */
    public static Selector selector(Input input) {
        if (input.isObject()) {
            throw input.error("is written as for kubectl -l, such as app=web, and not as an object");
        }
        return input.or(Selector.EVERYTHING, text -> text.parsed(() -> Selector.parse(text.string())));
    }
}
