package io.towtank.core.actor;

import io.towtank.core.engine.Urgency;

/**
 * A periodic pass that sleeps while it has nothing to do, and wakes on its old beat. Nothing runs until it is woken, and
 * a pass that wants another must ask for it.
 */
public final class Beat {
    private final ActorContext context;
    private final long period;
    private final Alarm alarm;
    private long earliest;

    /** Its passes fall on {@code first}, and whole periods after it. */
    public Beat(ActorContext context, long first, long period, Runnable pass) {
        if (period <= 0) {
            throw new IllegalArgumentException("the period must be positive, but is " + period + " ns");
        }
        this.context = context;
        this.period = period;
        this.earliest = first;
        this.alarm = new Alarm(context, () -> {
            earliest = beatFrom(context.now() + 1);
            pass.run();
        });
    }

    /** Asks for a pass on the next beat, because something that it reads has changed. */
    public void wake() {
        wakeAt(context.now(), Urgency.WORK);
    }

    /**
     * Asks for a pass on the first beat at or after a deadline; for {@code Long.MAX_VALUE}, for none. An earlier pass
     * forgets it, and must ask again.
     */
    public void wakeAt(long deadline, Urgency urgency) {
        alarm.ringBy(beatFrom(Math.max(deadline, context.now())), urgency);
    }

    /** Takes back the pass that has been asked for, if any. */
    public void cancel() {
        alarm.cancel();
    }

    /** The first beat at or after that time on which no pass has run. */
    public long beatFrom(long time) {
        if (time > Long.MAX_VALUE - period) {
            return Long.MAX_VALUE;
        }
        return time <= earliest ? earliest : earliest + (time - earliest + period - 1) / period * period;
    }
}
