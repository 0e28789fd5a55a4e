package io.towtank.core.availability.ledger;

/** A behaviour's {@code totalCpu}. Times are nanoseconds since the epoch. */
public interface CpuLoad {
    /**
     * A container's part in a load.
     *
     * @param capacity the millicores that its limit leaves for the load
     */
    record Share(CpuLoad load, long capacity) {
        public static final long UNLIMITED = Long.MAX_VALUE;
    }

    long totalAt(long time);

    /** The millicores times nanoseconds so far that were within the containers' limits, and for which they got no CPU. */
    double lostToContention();

    /** The end of the straight line that the total follows at that time. */
    long linearUntil(long time);
}
