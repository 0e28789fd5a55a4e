package io.towtank.scenarios.explore;

import io.towtank.core.engine.Range;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The cuts that shorten a scenario's timeline. Only the wait before an action is cut, and all that follows moves with
 * it: a check that came sooner after its action would fail for that alone.
 */
final class Moments {
    private static final String DURATION = "spec.duration";
    private static final List<String> PLACES =
            List.of("spec.steps.*.at", "spec.steps.*.when.from", "spec.invariants.*.from", DURATION);
    private static final List<String> NAMED_MOMENTS = List.of("rest", "end");
    private static final List<String> ROUND_WAITS =
            List.of("0s", "1s", "5s", "10s", "30s", "1m", "5m", "15m", "1h", "6h", "1d");

    private Moments() {}

    /** The paths of the times of all steps that act. */
    static List<String> ofActions(Draft draft) {
        return all(draft).keySet().stream()
                .filter(path -> path.endsWith(".at") && draft.get(path.replaceFirst("at$", "expect")) == null)
                .toList();
    }

    /** Returns drafts in which a range of times is replaced by either of its ends. */
    static List<Draft> pinned(Draft draft, String path) {
        Range time = all(draft).getOrDefault(path, Range.ZERO);
        return time.min() == time.max()
                ? List.of()
                : LongStream.of(time.min(), time.max())
                        .mapToObj(end -> draft.with(path, Durations.format(end)))
                        .toList();
    }

    /** Returns drafts in which the wait before this step is a shorter round duration, the shortest first. */
    static List<Draft> sooner(Draft draft, String path) {
        Map<String, Range> all = all(draft);
        long time = all.getOrDefault(path, Range.ZERO).min();
        long wait = time
                - all.values().stream()
                        .flatMap(range -> Stream.of(range.min(), range.max()))
                        .filter(other -> other < time)
                        .reduce(0L, Math::max);
        List<Draft> drafts = new ArrayList<>();
        for (String round : ROUND_WAITS) {
            long cut = wait - Durations.parse(round);
            if (cut > 0) {
                drafts.add(shifted(draft, all, time, cut));
            }
        }
        return drafts;
    }

    private static Draft shifted(Draft draft, Map<String, Range> all, long from, long cut) {
        Draft shifted = draft;
        for (Map.Entry<String, Range> each : all.entrySet()) {
            Range old = each.getValue();
            if (old.max() >= from) {
                Range moved = new Range(old.min() >= from ? old.min() - cut : old.min(), old.max() - cut);
                shifted = shifted.with(each.getKey(), Durations.format(moved));
            }
        }
        return shifted;
    }

    /** Shortens the duration so that it still covers the failure, unless a check is made at the end of the run. */
    static Optional<Draft> endingAfter(Draft draft, Duration failure) {
        long end = Times.seconds(2 * (failure.toSeconds() + 1));
        boolean askedAtEnd = draft.paths("spec.steps.*.at").stream().anyMatch(path -> "end".equals(draft.get(path)));
        return !askedAtEnd
                        && end < all(draft).getOrDefault(DURATION, Range.ZERO).min()
                ? Optional.of(draft.with(DURATION, Durations.format(end)))
                : Optional.empty();
    }

    private static Map<String, Range> all(Draft draft) {
        Map<String, Range> all = new LinkedHashMap<>();
        for (String place : PLACES) {
            for (String path : draft.paths(place)) {
                if (draft.get(path) instanceof String text && !NAMED_MOMENTS.contains(text)) {
                    all.put(path, Durations.parseRange(text));
                }
            }
        }
        return all;
    }
}
