package io.towtank.plugins.controllers.shared;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.View;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Journal;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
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

    /** Starts the controller once the view has an object of that kind. */
    public static Actor untilFirst(Kind<Unstructured> kind, Actor controller) {
        return context -> context.view(kind).onChange(new View.Handler<>() {
            private boolean started;

            @Override
            public void changed(@Nullable Unstructured before, @Nullable Unstructured after) {
                if (!started) {
                    started = true;
                    context.after(0, () -> controller.start(context));
                }
            }
        });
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
