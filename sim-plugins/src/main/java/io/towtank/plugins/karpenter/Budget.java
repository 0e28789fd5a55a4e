package io.towtank.plugins.karpenter;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.text.Words;
import io.towtank.plugins.controllers.shared.IntOrPercent;
import io.towtank.plugins.shared.CronSchedule;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A NodePool's limit on how many of its nodes are disrupted at once.
 *
 * @param reasons empty for all reasons
 * @param schedule {@code null} for a budget that is always active
 * @param duration how long it is active after each hit of the schedule
 */
record Budget(
        IntOrPercent nodes, List<String> reasons, @Nullable CronSchedule schedule, long duration) {
    static final Budget DEFAULT = new Budget(new IntOrPercent(10, true), List.of(), null, 0);

    static Budget of(Fields budget) {
        String nodes = budget.string("nodes", "10%");
        if (!nodes.matches("(100|[0-9]{1,2})%|[0-9]{1,9}")) {
            throw new BadInputException("must be a number of nodes, or a percentage up to 100%").under("nodes");
        }
        List<String> known =
                Stream.of(DisruptionReason.values()).map(Object::toString).toList();
        for (String reason : budget.strings("reasons")) {
            if (!known.contains(reason)) {
                throw new BadInputException(Words.unknown("reason", reason, known)).under("reasons");
            }
        }
        if (budget.has("schedule") != budget.has("duration")) {
            throw new BadInputException("'schedule' must be set with 'duration'");
        }
        return new Budget(
                new IntOrPercent(Long.parseLong(nodes.replace("%", "")), nodes.endsWith("%")),
                budget.strings("reasons"),
                budget.has("schedule") ? CronSchedule.parse(budget.string("schedule", "")) : null,
                KarpenterApi.duration(budget, "duration", "0s"));
    }

    boolean covers(DisruptionReason reason) {
        return reasons.isEmpty() || reasons.contains(reason.toString());
    }

    boolean isActive(long now) {
        return schedule == null || firstHitInForce(now) <= now;
    }

    /** The next time at which it may become active or inactive, or {@link Times#FOREVER}. */
    long nextEdge(long now) {
        long hit = firstHitInForce(now);
        return hit <= now ? KarpenterApi.after(hit, duration) : hit;
    }

    private long firstHitInForce(long now) {
        long hit = schedule == null ? Times.NEVER : schedule.next(Math.max(0, now - duration));
        return hit == Times.NEVER ? Times.FOREVER : hit;
    }
}
