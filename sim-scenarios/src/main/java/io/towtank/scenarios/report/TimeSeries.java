package io.towtank.scenarios.report;

import java.util.Arrays;

/**
 * A number through time, which is 0 at first and holds each value until the next. It stays within a limit by keeping only
 * the lowest, the highest and the last value of each time bucket, so no peak is lost.
 */
final class TimeSeries {
    private static final int POINTS_PER_BUCKET = 3;

    /** Times and values in turn. */
    private long[] points = new long[6];

    private int size;
    private int bucketBits;

    int size() {
        return size;
    }

    long time(int index) {
        return points[2 * index];
    }

    long value(int index) {
        return points[2 * index + 1];
    }

    long last() {
        return size == 0 ? 0 : value(size - 1);
    }

    /** Of several values at one instant the last stands. A time before the last point's counts as that point's. */
    void put(long time, long value, int limit) {
        if (value == last()) {
            return;
        }
        long at = time;
        if (size > 0 && time(size - 1) >= time) {
            at = time(--size);
            if (value == last()) {
                return;
            }
        }
        if (size >= limit) {
            downsample(Math.max(1, limit / 2 / POINTS_PER_BUCKET));
        }
        if (2 * size == points.length) {
            points = Arrays.copyOf(points, 2 * points.length);
        }
        points[2 * size] = at;
        points[2 * size++ + 1] = value;
    }

    private void downsample(int mostStretches) {
        while (buckets() > mostStretches) {
            bucketBits++;
        }
        long[] kept = new long[points.length];
        int count = 0;
        int from = 0;
        while (from < size) {
            int low = from;
            int high = from;
            int to = from;
            for (; to < size && bucket(to) == bucket(from); to++) {
                low = value(to) < value(low) ? to : low;
                high = value(to) > value(high) ? to : high;
            }
            for (int i = from; i < to; i++) {
                if (i == 0 || i == low || i == high || i == to - 1) {
                    System.arraycopy(points, 2 * i, kept, 2 * count++, 2);
                }
            }
            from = to;
        }
        points = kept;
        size = count;
    }

    private int buckets() {
        int count = 1;
        for (int i = 1; i < size; i++) {
            count += bucket(i) == bucket(i - 1) ? 0 : 1;
        }
        return count;
    }

    private long bucket(int index) {
        return (time(index) - time(0)) >> bucketBits;
    }
}
