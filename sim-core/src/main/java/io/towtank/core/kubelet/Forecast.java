package io.towtank.core.kubelet;

import io.towtank.core.model.Times;
import java.util.Collection;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;

/**
 * An amount over time, as straight lines. Knowing it ahead, the kubelet sets one timer where it would poll.
 *
 * @param ends gives the end of the straight line that holds at a time, or {@link Times#FOREVER} if it is level for good
 */
record Forecast(LongUnaryOperator amounts, LongUnaryOperator ends) {

    static Forecast sum(Collection<Forecast> parts) {
        return new Forecast(
                time -> {
                    long sum = 0;
                    for (Forecast part : parts) {
                        sum += part.at(time);
                    }
                    return sum;
                },
                time -> {
                    long until = Times.FOREVER;
                    for (Forecast part : parts) {
                        until = Math.min(until, part.ends.applyAsLong(time));
                    }
                    return until;
                });
    }

    long at(long time) {
        return amounts.applyAsLong(time);
    }

    /** The same amount, which drops to 0 at that time. */
    Forecast until(long end) {
        return new Forecast(
                time -> time < end ? at(time) : 0,
                time -> time < end ? Math.min(end, ends.applyAsLong(time)) : Times.FOREVER);
    }

    /** The first moment from that one on at which the amount has passed some level, or {@link Times#FOREVER}. */
    long firstMoment(long from, LongPredicate passed) {
        LongPredicate hasPassed = time -> passed.test(at(time));
        long start = from;
        while (!hasPassed.test(start)) {
            long end = ends.applyAsLong(start);
            if (end == Times.FOREVER) {
                return end;
            }
            if (hasPassed.test(end - 1)) {
                return bisect(start, end - 1, 1, hasPassed);
            }
            start = end;
        }
        return start;
    }

    /** The first time, to within the precision, at which a test holds that fails at one end and holds at the other. */
    static long bisect(long fails, long holds, long precision, LongPredicate test) {
        long before = fails;
        long after = holds;
        while (after - before > precision) {
            long middle = before + (after - before) / 2;
            if (test.test(middle)) {
                after = middle;
            } else {
                before = middle;
            }
        }
        return after;
    }
}
