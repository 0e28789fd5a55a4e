package io.towtank.core.actor;

import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/** A timer that can be requested many times, and runs once, at the earliest of the requested times. */
public final class Alarm {
    private final ActorContext context;
    private final Runnable action;
    private @Nullable Timer timer;
    private Urgency urgency = Urgency.IDLE;

    public Alarm(ActorContext context, Runnable action) {
        this.context = context;
        this.action = action;
    }

    /** Makes sure that the action runs at that time or before. {@code Times.FOREVER} asks for nothing. */
    public void ringBy(long time) {
        ringBy(time, Urgency.WORK);
    }

    /** When there are two requests, the earlier time and the greater urgency apply. */
    public void ringBy(long time, Urgency wanted) {
        if (time == Times.FOREVER) {
            return;
        }
        Timer pending = timer;
        long due = Math.max(time, context.now());
        Urgency greater = wanted;
        if (pending != null && pending.isPending()) {
            if (pending.time() <= due && urgency.compareTo(wanted) <= 0) {
                return;
            }
            due = Math.min(due, pending.time());
            greater = urgency.compareTo(wanted) < 0 ? urgency : wanted;
            pending.cancel();
        }
        urgency = greater;
        timer = context.at(due, greater, action);
    }

    /** Drops all earlier requests, and asks for that time. */
    public void resetTo(long time) {
        cancel();
        ringBy(time);
    }

    public boolean isPending() {
        return timer != null && timer.isPending();
    }

    public void cancel() {
        if (timer != null) {
            timer.cancel();
        }
    }
}
