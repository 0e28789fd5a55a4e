package io.towtank.core.kubelet;

import io.towtank.core.model.Times;
import java.util.function.LongPredicate;

/** Memory in use over time, as straight lines. Knowing it ahead, the kubelet sets one timer where it would poll. */
interface MemoryForecast {
    long memoryAt(long time);

    /** The end of the straight line that holds at that time, or {@link Times#FOREVER} if it is level for good. */
    long linearUntil(long time);

    /** The first moment from that one on at which the amount has passed some level, or {@link Times#FOREVER}. */
    default long firstMoment(long from, LongPredicate passed) {
        long start = from;
        while (!passed.test(memoryAt(start))) {
            long end = linearUntil(start);
            if (end == Times.FOREVER) {
                return end;
            }
            if (passed.test(memoryAt(end - 1))) {
                long after = end - 1;
                while (after - start > 1) {
                    long middle = start + (after - start) / 2;
                    if (passed.test(memoryAt(middle))) {
                        after = middle;
                    } else {
                        start = middle;
                    }
                }
                return after;
            }
            start = end;
        }
        return start;
    }
}
