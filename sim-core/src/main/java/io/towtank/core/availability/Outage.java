package io.towtank.core.availability;

import io.towtank.core.journal.Entry;
import java.time.Duration;

/**
 * A time in which a workload or Service was down. Times count from time 0.
 *
 * @param to its end, or the moment of asking if it is {@code ongoing}
 * @param cause the entry that began it, such as the deletion of the last pod or the failure of its node
 */
public record Outage(Duration from, Duration to, boolean ongoing, Entry cause) {
    public Duration length() {
        return to.minus(from);
    }
}
