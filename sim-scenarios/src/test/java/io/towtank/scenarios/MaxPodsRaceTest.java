package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.actor.Latencies;
import io.towtank.core.api.rules.Columns;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MaxPodsRaceTest {
    private static final Scenario RACE = Scenario.bundled("max-pods-static-pod-race");

    /** For each of the seeds 1 to 200, how many pods end OutOfpods. */
    private static List<Long> sweep(Scenario scenario) {
        return LongStream.rangeClosed(1, 200)
                .mapToObj(scenario::play)
                .peek(result -> assertThat(result.failures()).isEmpty())
                .map(result -> Samples.pods(result).stream()
                        .filter(pod -> pod.status().reason().equals("OutOfpods"))
                        .count())
                .toList();
    }

    private static Scenario timed(Timing timing) {
        return RACE.withSettings(builder -> builder.timing(timing));
    }

    @Test
    void itsOwnSeedGivesTheReportedTable() {
        assertThat(Samples.pods(RACE.play()))
                .filteredOn(pod -> pod.namespace().equals("default"))
                .extracting(pod -> pod.name().replaceFirst("-\\d$", "") + " " + Columns.status(pod))
                .containsExactlyInAnyOrder(
                        "busybox Running",
                        "busybox Error",
                        "busybox OutOfpods",
                        "busybox OutOfpods",
                        "busybox Pending",
                        "static-web-node Running");
    }

    @Test
    void theSeedDecidesHowManyPodsAreRefused() {
        assertThat(sweep(RACE).stream().distinct()).hasSizeGreaterThanOrEqualTo(2);
    }

    @Test
    void anEarlyMirrorPodEndsTheRace() {
        assertThat(sweep(timed(Timing.realistic().with(Latencies.MIRROR_POD, Range.ZERO))))
                .containsOnly(0L);
    }

    /** The real kubelet showed it in 10 of 44 runs. */
    @Test
    void realisticLatenciesShowItInATenthToAHalfOfTheSeeds() {
        assertThat(sweep(timed(Timing.realistic())))
                .filteredOn(refused -> refused > 0)
                .hasSizeBetween(20, 100);
    }
}
