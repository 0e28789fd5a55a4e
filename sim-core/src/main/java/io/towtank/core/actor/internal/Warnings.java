package io.towtank.core.actor.internal;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The warnings of a run, each once, up to a limit. */
public final class Warnings implements Consumer<String> {
    private static final int MOST = 200;

    private final Set<String> texts = new LinkedHashSet<>();
    private boolean overflowed;

    @Override
    public void accept(String text) {
        if (texts.size() < MOST) {
            texts.add(text);
        } else {
            overflowed |= !texts.contains(text);
        }
    }

    public List<String> all() {
        List<String> all = new ArrayList<>(texts);
        if (overflowed) {
            all.add("there were more warnings than these " + MOST);
        }
        return all;
    }
}
