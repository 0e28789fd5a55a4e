package io.towtank.core.actor;

import io.towtank.core.engine.Urgency;

/**
 * Runs a periodic pass only when it is woken, on the ticks of a fixed period. A pass that needs another must request
 * it.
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

    /** Requests a pass on the next tick. */
    public void wake() {
        wakeAt(context.now(), Urgency.WORK);
    }

    /**
     * Requests a pass on the first tick at or after the deadline; {@code Long.MAX_VALUE} requests none. An earlier pass
     * drops the request.
     */
    public void wakeAt(long deadline, Urgency urgency) {
        alarm.ringBy(beatFrom(Math.max(deadline, context.now())), urgency);
    }

    /** Requests a pass at that time, off the ticks, and counts the period anew from there. */
    public void restartAt(long time) {
        earliest = time;
        alarm.ringBy(time);
    }

    public void cancel() {
        alarm.cancel();
    }

    /** Returns the first tick at or after that time on which no pass has run. */
    public long beatFrom(long time) {
        if (time > Long.MAX_VALUE - period) {
            return Long.MAX_VALUE;
        }
        return time <= earliest ? earliest : earliest + (time - earliest + period - 1) / period * period;
    }
}
