package io.towtank.core.actor.runtime;

import io.towtank.core.actor.ActorContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Actors that hear of something, each in a timer of its own, until they stop. */
public final class Listeners<T> {
    private record Listener<T>(ActorContext context, Consumer<T> action) {}

    private final List<Listener<T>> all = new ArrayList<>();

    public void add(ActorContext context, Consumer<T> action) {
        Listener<T> added = new Listener<>(context, action);
        all.add(added);
        context.onStop(() -> all.remove(added));
    }

    public void tell(T news) {
        all.forEach(
                listener -> listener.context().after(0, () -> listener.action().accept(news)));
    }
}
