package io.towtank.core.signal;

import io.towtank.core.actor.Extension;
import io.towtank.core.kubelet.UsageCurve;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.time.Duration;

/**
 * A named curve over the time since time 0, which HorizontalPodAutoscalers and KEDA's triggers read as a metric. Give it
 * to the builder; of two with one name, the later counts.
 *
 * <pre>{@code
 * builder.with(Signal.of("queue_length", "0s=30,9h=300,18h=30").repeatingEvery(Duration.ofDays(1)));
 * }</pre>
 */
public final class Signal implements Extension {
    private final String name;
    private final UsageCurve curve;
    /** In nanoseconds; 0 if it does not repeat. */
    private final long period;

    /** When the curve begins, in nanoseconds since time 0. */
    private final long delay;

    private Signal(String name, UsageCurve curve, long period, long delay) {
        this.delay = delay;
        this.name = name;
        this.curve = curve;
        this.period = period;
    }

    /**
     * One value such as {@code 1.5k}, or points such as {@code 0s=30,5m=300}, which are joined by straight lines.
     *
     * @throws BadInputException if the curve is not understood
     */
    public static Signal of(String name, String curve) {
        // CPU is the resource that counts in thousandths.
        return new Signal(name, UsageCurve.parse(Resources.CPU, curve), 0, 0);
    }

    /** This signal, begun that much later. Until then it has its first value, or if it repeats, its earlier cycles. */
    public Signal delayedBy(Duration span) {
        return new Signal(name, curve, period, delay + span.toNanos());
    }

    /**
     * This signal, started anew after each period.
     *
     * @throws BadInputException unless the period is positive and holds every point
     */
    public Signal repeatingEvery(Duration span) {
        long nanos = span.toNanos();
        if (nanos <= 0) {
            throw new BadInputException("the period must be more than 0");
        }
        if (curve.linearUntil(0, nanos) != Times.FOREVER) {
            throw new BadInputException(
                    "the curve starts anew after " + Durations.format(nanos) + ", but has a later point");
        }
        return new Signal(name, curve, curve.steadyUntil(0, 0) == Times.FOREVER ? 0 : nanos, delay);
    }

    public String name() {
        return name;
    }

    Series startingAt(long origin) {
        return new Series() {
            private final long peak = curve.peak();

            @Override
            public String description() {
                return "the signal " + name;
            }

            @Override
            public long millisAt(long time) {
                return curve.at(time - cycleStart(time));
            }

            @Override
            public long peak() {
                return peak;
            }

            @Override
            public long steadyUntil(long time) {
                long start = cycleStart(time);
                return Math.min(curve.steadyUntil(start, time), repeats() ? start + period : Times.FOREVER);
            }

            @Override
            public long nextPoint(long start, long time) {
                if (!repeats()) {
                    return curve.linearUntil(start + delay, time);
                }
                long cycle = cycleStart(time);
                long next = curve.linearUntil(cycle, time);
                // The first period ends within a cycle of a delayed signal.
                next = next == Times.FOREVER && cycle < start ? cycle + period : next;
                return time - start < period ? next : Times.FOREVER;
            }

            @Override
            public boolean repeats() {
                return period > 0;
            }

            private long cycleStart(long time) {
                return repeats() ? time - Math.floorMod(time - origin - delay, period) : origin + delay;
            }
        };
    }
}
