package io.towtank.core.kubelet;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Times;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** An amount over an age: points joined by straight lines, level before the first and after the last. */
public final class UsageCurve {
    static final UsageCurve ZERO = constant(0);

    /** A pebibyte, so that a sum over a node's containers cannot overflow. */
    private static final long MOST = 1L << 50;

    /** Far more than the relative error of the arithmetic in {@link #at}. */
    private static final double ROUNDING_MARGIN = 1e-12;

    private final long[] ages;
    private final long[] amounts;

    /** The amounts of the curve of which this is a part. */
    private final long[] whole;

    private final long peak;
    private final boolean assumed;

    private UsageCurve(long[] ages, long[] amounts, long[] whole, boolean assumed) {
        this.assumed = assumed;
        this.ages = ages;
        this.amounts = amounts;
        this.whole = whole;
        long most = amounts[0];
        for (long amount : amounts) {
            most = Math.max(most, amount);
        }
        this.peak = most;
    }

    static UsageCurve constant(long amount) {
        long[] amounts = {Math.min(amount, MOST)};
        return new UsageCurve(new long[1], amounts, amounts, false);
    }

    /** A constant that nobody declared, and that keeps an autoscaler at rest. */
    static UsageCurve assumed(long amount) {
        UsageCurve level = constant(amount);
        return new UsageCurve(level.ages, level.amounts, level.whole, true);
    }

    boolean isAssumed() {
        return assumed;
    }

    /** Reads {@code 300Mi} or {@code 0s=1Gi,2h=3Gi}. Two points at one age make a step. */
    public static UsageCurve parse(String resource, String text) {
        if (text.indexOf('=') < 0) {
            return constant(amount(resource, text));
        }
        String[] points = text.split(",", -1);
        long[] ages = new long[points.length];
        long[] amounts = new long[points.length];
        for (int i = 0; i < points.length; i++) {
            int sign = points[i].indexOf('=');
            if (sign < 0) {
                throw new BadInputException("\"" + points[i].strip() + "\" is not a point such as 2h=3Gi");
            }
            ages[i] = Durations.parse(points[i].substring(0, sign).strip());
            amounts[i] = amount(resource, points[i].substring(sign + 1));
            if (i > 0 && ages[i] < ages[i - 1]) {
                throw new BadInputException(
                        "the point \"" + points[i].strip() + "\" is earlier than the one before it");
            }
        }
        return new UsageCurve(ages, amounts, amounts, false);
    }

    private static long amount(String resource, String text) {
        long amount = Quantity.parse(text.strip()).amountOf(resource);
        if (amount < 0 || amount > MOST) {
            throw new BadInputException("the usage " + text.strip() + (amount < 0 ? " is negative" : " is too large"));
        }
        return amount;
    }

    public long at(long age) {
        int next = pointAfter(age);
        if (next == 0 || next == ages.length) {
            return amounts[Math.max(0, next - 1)];
        }
        double part = (double) (age - ages[next - 1]) / (double) (ages[next] - ages[next - 1]);
        return amounts[next - 1] + (long) (part * (double) (amounts[next] - amounts[next - 1]));
    }

    /** The time of the next point of a curve that began at {@code origin}. Until then it is one straight line. */
    public long linearUntil(long origin, long time) {
        int next = ages.length == 1 ? 1 : pointAfter(time - origin);
        return next == ages.length ? Times.FOREVER : timeOf(next, origin);
    }

    /** Returns until when the amount stays as it is at that time. */
    public long steadyUntil(long origin, long time) {
        for (int i = Math.max(1, pointAfter(time - origin)); i < ages.length; i++) {
            if (amounts[i] != amounts[i - 1]) {
                return Math.max(time, timeOf(i - 1, origin));
            }
        }
        return Times.FOREVER;
    }

    /**
     * Returns until when one of that many equal parts, rounded down, stays as it is at that time. On a slope this is a
     * moment before its next whole unit.
     */
    long partSteadyUntil(long origin, long time, int parts) {
        long steady = steadyUntil(origin, time);
        int next = pointAfter(time - origin);
        if (steady > time || next == 0 || next == ages.length) {
            return steady;
        }
        long rise = amounts[next] - amounts[next - 1];
        long floor = at(time - origin) / parts * parts;
        double share = (double) ((rise > 0 ? floor + parts : floor - 1) - amounts[next - 1]) / (double) rise;
        double span = (double) (ages[next] - ages[next - 1]);
        long after = (long) (Math.min(1, share) * span * (1 - ROUNDING_MARGIN)) - 1;
        long start = timeOf(next - 1, origin);
        return after > Times.FOREVER - start ? Times.FOREVER : Math.max(time, start + after);
    }

    public long peak() {
        return peak;
    }

    /** Whether both are parts of one curve, as before and after a resize changes the split. */
    boolean hasSameWhole(UsageCurve other) {
        return Arrays.equals(ages, other.ages) && Arrays.equals(whole, other.whole);
    }

    /** Returns the part between two fractions of the curve, so that the parts of a split add up exactly. */
    UsageCurve part(double from, double to) {
        long[] parts = new long[amounts.length];
        Arrays.setAll(parts, i -> (long) (to * (double) amounts[i]) - (long) (from * (double) amounts[i]));
        return new UsageCurve(ages, parts, whole, assumed);
    }

    UsageCurve plus(UsageCurve other) {
        return combined(other, Long::sum);
    }

    UsageCurve min(UsageCurve other) {
        return combined(other, Math::min);
    }

    UsageCurve max(UsageCurve other) {
        return combined(other, Math::max);
    }

    /** The result bends where either curve does, and where they cross. A step becomes a slope of one nanosecond. */
    private UsageCurve combined(UsageCurve other, LongBinaryOperator operator) {
        long[] bends = LongStream.concat(Arrays.stream(ages), Arrays.stream(other.ages))
                .flatMap(age -> LongStream.of(Math.max(0, age - 1), age))
                .sorted()
                .distinct()
                .toArray();
        LongPredicate above = age -> at(age) > other.at(age);
        LongStream crossings = IntStream.range(1, bends.length)
                .filter(i -> above.test(bends[i - 1]) != above.test(bends[i]))
                .mapToLong(i ->
                        Forecast.bisect(bends[i - 1], bends[i], 1, age -> above.test(age) == above.test(bends[i])));
        long[] points = LongStream.concat(Arrays.stream(bends), crossings)
                .sorted()
                .distinct()
                .toArray();
        long[] values = Arrays.stream(points)
                .map(age -> operator.applyAsLong(at(age), other.at(age)))
                .toArray();
        return new UsageCurve(points, values, values, false);
    }

    private long timeOf(int point, long origin) {
        return ages[point] > Times.FOREVER - origin ? Times.FOREVER : origin + ages[point];
    }

    private int pointAfter(long age) {
        int low = 0;
        int high = ages.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ages[middle] <= age) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UsageCurve that
                && Arrays.equals(ages, that.ages)
                && Arrays.equals(amounts, that.amounts);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ages) * 31 + Arrays.hashCode(amounts);
    }
}
