package io.towtank.plugins.controllers.shared;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Journal;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Delays the start of a controller that would watch every pod until the cluster has work for it. */
public final class LazyController implements Actor {
    private final Actor controller;
    private boolean needed;
    private @Nullable ActorContext waiting;

    private LazyController(Actor controller) {
        this.controller = controller;
    }

    /** Starts the controller at the first change that matches. The controller then finds that change in its views. */
    public static Actor until(Journal journal, Predicate<Change> cause, Actor controller) {
        LazyController lazy = new LazyController(controller);
        journal.subscribe(entry -> {
            if (!lazy.needed && entry instanceof Change change && cause.test(change)) {
                lazy.wake();
            }
        });
        return lazy;
    }

    @Override
    public void start(ActorContext context) {
        if (needed) {
            controller.start(context);
        } else {
            waiting = context;
        }
    }

    private void wake() {
        needed = true;
        ActorContext context = waiting;
        if (context != null) {
            context.after(context.draw(Latencies.WATCH), () -> controller.start(context));
        }
    }
}
