package io.towtank.core.actor;

import static io.towtank.core.model.Times.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TimersTest {
    private final Simulation sim = Simulation.builder().components().build();
    private final ActorContext world = sim.world();
    private final List<Long> seconds = new ArrayList<>();

    private void noteTime() {
        seconds.add(sim.elapsed().toSeconds());
    }

    @Property(seed = "1", tries = 100)
    void timersRunInOrderOfTimeAndThenOfBeingSet(@ForAll List<@IntRange(max = 20) Integer> delays) {
        Simulation fresh = Simulation.builder().components().build();
        List<Integer> ran = new ArrayList<>();
        List<Integer> kept = new ArrayList<>();
        List<Timer> timers = new ArrayList<>();
        for (int i = 0; i < delays.size(); i++) {
            int number = i;
            timers.add(fresh.world().after(delays.get(i), () -> ran.add(number)));
        }
        for (int i = 0; i < delays.size(); i++) {
            if (i % 3 == 1) {
                timers.get(i).cancel();
            } else {
                kept.add(i);
            }
        }

        fresh.runUntilSettled();

        kept.sort(Comparator.comparing(delays::get));
        assertThat(ran).isEqualTo(kept);
    }

    /** The loop keeps timers that are due in a moment apart from the others, which must not show. */
    @Property(seed = "2", tries = 50)
    void timersThatAreSetFromNearAndFromFarKeepThatOrder(@ForAll List<@IntRange(max = 12) Integer> delays) {
        long tick = 25_000_000;
        Simulation fresh = Simulation.builder().components().build();
        List<Integer> ran = new ArrayList<>();
        List<Integer> expected = new ArrayList<>();
        for (int i = 0; i < delays.size(); i++) {
            int number = i;
            fresh.world().after(delays.get(i) * tick, () -> ran.add(number));
            expected.add(number);
            fresh.runFor(Duration.ofNanos(tick));
        }

        fresh.runUntilSettled();

        expected.sort(Comparator.comparing(number -> number + delays.get(number)));
        assertThat(ran).isEqualTo(expected);
    }

    @Test
    void anIdleTimerRunsWhenPassedButIsNotWaitedFor() {
        world.at(world.now() + 5 * SECOND, Urgency.IDLE, this::noteTime);
        assertThat(sim.isSettled()).isTrue();

        sim.runFor(Duration.ofSeconds(9));

        assertThat(seconds).containsExactly(5L);
    }

    @Test
    void aRetryIsWaitedForOnlyOnceSomethingHasChanged() {
        world.at(world.now() + 5 * SECOND, Urgency.RETRY, this::noteTime);
        assertThat(sim.isSettled()).isTrue();

        sim.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: news}}");
        sim.runUntilSettled();

        assertThat(seconds).containsExactly(5L);
    }

    @Test
    void aPausedActorCatchesUpInOrderAndAStoppedOneNever() {
        List<String> ran = new ArrayList<>();
        ActorHandle paused = world.spawn("paused", context -> {
            context.after(2 * SECOND, () -> ran.add("second at " + sim.elapsed().toSeconds()));
            context.after(SECOND, () -> ran.add("first at " + sim.elapsed().toSeconds()));
            context.after(9 * SECOND, () -> ran.add("third at " + sim.elapsed().toSeconds()));
        });
        paused.pause();
        world.spawn("stopped", context -> context.after(SECOND, () -> ran.add("never")))
                .stop();
        assertThat(sim.isSettled()).isTrue();

        sim.runFor(Duration.ofSeconds(5));
        paused.resume();
        sim.runUntilSettled();

        assertThat(ran).containsExactly("first at 5", "second at 5", "third at 9");
    }

    @Test
    void aBeatSleepsAndWakesOnItsOldRhythm() {
        Beat beat = new Beat(world, world.now() + 3 * SECOND, 10 * SECOND, this::noteTime);
        sim.runFor(Duration.ofSeconds(100));
        beat.wake();
        beat.wake();
        sim.runUntilSettled();
        beat.wake();
        sim.runUntilSettled();
        beat.wakeAt(world.startTime() + 200 * SECOND, Urgency.WORK);
        sim.runUntilSettled();

        assertThat(seconds).containsExactly(103L, 113L, 203L);
    }

    @Test
    void aBackoffDoublesUpToItsLimit() {
        Backoff backoff = new Backoff(10, 300);
        assertThat(List.of(0, 1, 2, 5, 6, 60, 1000).stream().map(backoff::after))
                .containsExactly(0L, 10L, 20L, 160L, 300L, 300L, 300L);
    }

    @Test
    void aClusterThatNeverSettlesNamesTheBusyActor() {
        world.spawn("restless", TimersTest::tickForEver);

        assertThat(sim.runUntilSettled(Duration.ofMinutes(1))).isFalse();

        assertThat(sim.warnings()).containsExactly("the cluster did not settle in 1m0s; still busy: restless");
    }

    @Test
    void anActorCannotRunTheSimulation() {
        world.after(0, sim::runUntilSettled);
        world.after(1, this::noteTime);
        assertThatThrownBy(sim::runUntilSettled).hasMessageContaining("from inside one of its own actors");
    }

    @Test
    void addingAnActorLeavesTheOthersDrawsAlone() {
        List<Long> draws = new ArrayList<>();
        Actor drawing = context -> draws.add(context.random().nextLong());
        Simulation.builder().components().withActor("a", drawing).build();
        Simulation.builder()
                .components()
                .withActor("b", drawing)
                .withActor("a", drawing)
                .build();

        assertThat(draws.get(2)).isEqualTo(draws.get(0)).isNotEqualTo(draws.get(1));
    }

    private static void tickForEver(ActorContext context) {
        context.after(SECOND, () -> tickForEver(context));
    }

    /** The greatest time is what {@code Metrics.steadyUntil} gives for usage that stays as it is. */
    @Test
    void nothingIsDueAtTheGreatestTime() {
        assertThat(world.at(Long.MAX_VALUE, this::noteTime).isPending()).isFalse();
        world.after(Long.MAX_VALUE, this::noteTime);
        new Alarm(world, this::noteTime).ringBy(Long.MAX_VALUE);
        new Beat(world, world.now(), 1_000_000_007, this::noteTime).wakeAt(Long.MAX_VALUE, Urgency.WORK);

        assertThat(sim.isSettled()).isTrue();
        sim.runFor(Duration.ofDays(1));
        assertThat(seconds).isEmpty();
    }

    @Test
    void anActorThatIsSpawnedLateSharesItsParentsPauseOrStop() {
        List<ActorContext> parents = new ArrayList<>();
        ActorHandle paused = world.spawn("paused", parents::add);
        paused.pause();
        world.spawn("stopped", parents::add).stop();

        parents.forEach(parent -> parent.spawn("child", child -> child.after(0, this::noteTime)));
        sim.runFor(Duration.ofSeconds(5));
        paused.resume();
        sim.runUntilSettled();

        assertThat(seconds).containsExactly(5L);
    }

    @Test
    void aRateLimitThatLetsNothingThroughIsRefused() {
        assertThatThrownBy(() -> world.connect(0, 1)).hasMessageContaining("must be positive");
        assertThatThrownBy(() -> world.connect(1, 0)).hasMessageContaining("must be positive");
    }
}
