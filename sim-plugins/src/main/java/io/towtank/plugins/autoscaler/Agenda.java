package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.engine.Urgency;

/**
 * When the next pass runs. Passes that would decide as the last one did are left out, so whoever reads the clock says
 * here when the answer changes.
 *
 * <p>A span that ends exactly on a beat counts as over then, since each real pass takes a little time of its own.
 */
final class Agenda {
    private final ActorContext context;
    private final Beat beat;
    private long changes;

    Agenda(ActorContext context, long scanInterval, Runnable pass) {
        this.context = context;
        this.beat = new Beat(context, context.now() + scanInterval, scanInterval, pass);
    }

    /** Something that a pass reads is no longer as it was. */
    void changed() {
        changes++;
        beat.wake();
    }

    /** How often that has been so. */
    long changes() {
        return changes;
    }

    /** Asks for the next pass, though nothing has changed. */
    void again() {
        beat.wake();
    }

    void wakeAt(long time, Urgency urgency) {
        beat.wakeAt(time, urgency);
    }

    /** Whether that time has come. If not, a pass runs when it has. */
    boolean reached(long time) {
        if (time > context.now()) {
            beat.wakeAt(time, Urgency.WORK);
            return false;
        }
        return true;
    }
}
