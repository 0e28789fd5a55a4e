package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import io.towtank.core.engine.Rng;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/** The times at which the process in a container answers probes. */
final class Responsiveness {
    private long warmUpFrom;
    private long warmAt;
    private long unhealthyFrom = Times.FOREVER;
    private long unhealthyUntil = Times.FOREVER;
    private @Nullable String hindrance;

    void warmUp(long since, @Nullable Range readyAfter, Rng random) {
        warmUpFrom = since;
        warmAt = readyAfter == null ? since : after(since, readyAfter, random);
    }

    void planOutage(long since, Probes probes, Rng random) {
        unhealthyFrom = after(since, probes.unhealthyAfter(), random);
        unhealthyUntil = after(unhealthyFrom, probes.unhealthyFor(), random);
    }

    /** Returns that time plus a draw from the range, or {@code FOREVER} without a range. */
    static long after(long since, @Nullable Range range, Rng random) {
        return range == null ? Times.FOREVER : since + Math.min(range.draw(random), Times.FOREVER - since);
    }

    void setHindrance(@Nullable String why) {
        hindrance = why;
    }

    long warmAt() {
        return warmAt;
    }

    boolean answersAt(long time) {
        return hindrance == null && time >= warmAt && !isUnhealthyAt(time);
    }

    private boolean isUnhealthyAt(long time) {
        return time >= unhealthyFrom && time < unhealthyUntil;
    }

    /** The first moment from that time on at which it answers. */
    long nextAnswer(long time) {
        long warm = Math.max(time, warmAt);
        return hindrance != null ? Times.FOREVER : isUnhealthyAt(warm) ? unhealthyUntil : warm;
    }

    /** The first moment from that time on at which it does not answer. */
    long nextSilence(long time) {
        return !answersAt(time) ? time : time < unhealthyFrom ? unhealthyFrom : Times.FOREVER;
    }

    /** Why it does not answer at that time. */
    String explain(long time) {
        if (hindrance != null) {
            return hindrance;
        } else if (time >= warmAt) {
            return "the container has stopped answering (unhealthy-after)";
        }
        return warmAt == Times.FOREVER
                ? "the container never answers (ready-after)"
                : "the container answers only after " + Durations.format(warmAt - warmUpFrom) + " (ready-after)";
    }
}
