package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies an autoscaler's stabilization windows and policies, from its past recommendations and scale events. */
final class ScalingHistory {
    /** The longest that the API allows a stabilization window or a policy's period to be. */
    private static final long LONGEST_MEMORY = Times.HOUR;

    private static final List<Fields> DEFAULT_UP = List.of(policy("Pods", 4), policy("Percent", 100));
    private static final List<Fields> DEFAULT_DOWN = List.of(policy("Percent", 100));

    private final HpaSettings settings;
    /** Each recommended size, once. */
    private final List<Recommendation> recommendations = new ArrayList<>(4);

    private final List<Rescale> rescales = new ArrayList<>(0);

    private @Nullable Recommendation last;

    /** Nothing in the history is older than this. */
    private long earliest;

    private static final class Recommendation {
        final int size;

        /** When it was last made. */
        long time;

        Recommendation(int size) {
            this.size = size;
        }
    }

    private record Rescale(long time, int change) {}

    /**
     * The result of limiting a recommendation. {@code stabilized} is the size after the stabilization windows, and
     * {@code replicas} after the policies and bounds too. {@code limit} is the reason of the condition {@code
     * ScalingLimited}. It holds until {@code validUntil}, when an entry of the history leaves its window.
     */
    record Limited(int stabilized, int replicas, Limit limit, long validUntil) {}

    /** What, if anything, kept the autoscaler from the size that it wanted. */
    enum Limit {
        NONE("DesiredWithinRange", "the desired count is within the acceptable range"),
        MAXIMUM("TooManyReplicas", "the desired replica count is more than the maximum replica count"),
        MINIMUM("TooFewReplicas", "the desired replica count is less than the minimum replica count"),
        UP_RATE("ScaleUpLimit", "the desired replica count is increasing faster than the maximum scale rate"),
        DOWN_RATE("ScaleDownLimit", "the desired replica count is decreasing faster than the maximum scale rate");

        final String reason;
        final String message;

        Limit(String reason, String message) {
            this.reason = reason;
            this.message = message;
        }
    }

    /** The target's initial size counts as a recommendation. */
    ScalingHistory(HpaSettings settings, int firstSize, long now) {
        this.settings = settings;
        this.earliest = now;
        recommend(firstSize, now);
    }

    private static Fields policy(String type, int value) {
        return Fields.of("type", type, "value", value, "periodSeconds", 15);
    }

    /** Must be called before each pass, since the skipped passes would have repeated the last recommendation. */
    void catchUp(long now) {
        if (last != null) {
            last.time = Math.max(last.time, now - settings.period());
            last = null;
        }
        long memory = Math.max(LONGEST_MEMORY, settings.downscaleWindow());
        // An entry beyond every window has no effect, so such entries are dropped only now and then.
        if (now - memory - earliest > LONGEST_MEMORY) {
            earliest = now - memory;
            recommendations.removeIf(each -> each.time < earliest);
            rescales.removeIf(rescale -> rescale.time() < earliest);
        }
    }

    private Recommendation recommend(int size, long now) {
        int index = recommendations.size() - 1;
        while (index >= 0 && recommendations.get(index).size != size) {
            index--;
        }
        if (index < 0) {
            index = recommendations.size();
            recommendations.add(new Recommendation(size));
        }
        Recommendation made = recommendations.get(index);
        made.time = now;
        return made;
    }

    void rescaled(int from, int to, long now) {
        rescales.add(new Rescale(now, to - from));
    }

    Limited judge(HpaSpec spec, int current, int recommendation, long now) {
        last = recommend(recommendation, now);
        boolean hasBehavior = spec.hasBehavior();
        Fields up = spec.up();
        Fields down = spec.down();
        int lowest = recommendation;
        int highest = recommendation;
        long validUntil = Times.FOREVER;
        for (int i = 0; i < recommendations.size(); i++) {
            int size = recommendations.get(i).size;
            long expiry = recommendations.get(i).time + (size < recommendation ? spec.upWindow() : spec.downWindow());
            if (size != recommendation && expiry > now) {
                lowest = Math.min(lowest, size);
                highest = Math.max(highest, size);
                validUntil = Math.min(validUntil, expiry);
            }
        }
        int stabilized = hasBehavior ? Math.min(Math.max(current, lowest), highest) : highest;
        int min = spec.min();
        int max = spec.max();
        long ceiling = hasBehavior ? reach(up, DEFAULT_UP, 1, current, now) : Math.max(2L * current, 4);
        long floor = hasBehavior ? reach(down, DEFAULT_DOWN, -1, current, now) : 0;
        if (stabilized > Math.min(max, ceiling)) {
            return max > ceiling
                    ? new Limited(
                            stabilized,
                            (int) ceiling,
                            Limit.UP_RATE,
                            Math.min(validUntil, nextRelief(up, DEFAULT_UP, now)))
                    : new Limited(stabilized, max, Limit.MAXIMUM, validUntil);
        }
        if (stabilized < Math.max(min, floor)) {
            return min < floor
                    ? new Limited(
                            stabilized,
                            (int) floor,
                            Limit.DOWN_RATE,
                            Math.min(validUntil, nextRelief(down, DEFAULT_DOWN, now)))
                    : new Limited(stabilized, min, Limit.MINIMUM, validUntil);
        }
        return new Limited(stabilized, stabilized, Limit.NONE, validUntil);
    }

    private static List<Fields> policies(Fields rules, List<Fields> otherwise) {
        return rules.list("policies").isEmpty() ? otherwise : rules.objects("policies");
    }

    private static long period(Fields policy) {
        return Times.seconds(policy.number("periodSeconds", 0));
    }

    /** The furthest size that the policies allow, upwards for a direction of 1 and downwards for -1. */
    private long reach(Fields rules, List<Fields> defaults, int direction, int current, long now) {
        String select = rules.string("selectPolicy", "Max");
        if (select.equals("Disabled")) {
            return current;
        }
        boolean timid = select.equals("Min");
        long step = timid ? Long.MAX_VALUE : Long.MIN_VALUE;
        for (Fields policy : policies(rules, defaults)) {
            long start = current;
            for (Rescale rescale : rescales) {
                start -= rescale.time() + period(policy) > now ? rescale.change() : 0;
            }
            long change = direction * policy.number("value", 0);
            double scaled = start * (1 + change / 100.0);
            long allowed = policy.string("type", "").equals("Pods")
                    ? start + change
                    : (long) (direction > 0 ? Math.ceil(scaled) : scaled);
            long distance = direction * (allowed - current);
            step = timid ? Math.min(step, distance) : Math.max(step, distance);
        }
        return current + direction * Math.max(0, step);
    }

    private long nextRelief(Fields rules, List<Fields> defaults, long now) {
        long next = Times.FOREVER;
        for (Fields policy : policies(rules, defaults)) {
            for (Rescale rescale : rescales) {
                long expiry = rescale.time() + period(policy);
                next = expiry > now ? Math.min(next, expiry) : next;
            }
        }
        return next;
    }
}
