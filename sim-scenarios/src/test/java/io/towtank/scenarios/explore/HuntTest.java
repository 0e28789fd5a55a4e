package io.towtank.scenarios.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Actor;
import io.towtank.core.engine.loop.Hold;
import io.towtank.core.engine.loop.Holds;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.junit.SimulationTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HuntTest {
    private static final int BLOCK = 1000;
    private static final int WRITES = 100;

    /** The plain rate is taken at the top of its interval, so a few thousand runs suffice. */
    @Test
    void findsARareRaceTwentyTimesAsOften() {
        int runs = 0;
        int hits = 0;
        for (; runs < 4 * BLOCK || (hits == 0 && runs < 60 * BLOCK); runs += BLOCK) {
            hits += Sweep.of(runs + 1, runs + BLOCK)
                    .explore(Races.RARE)
                    .failures()
                    .size();
        }

        Exploration hunt = Sweep.of(1, BLOCK / 2).explore(Races.RARE.withHunting());

        assertThat(hits).isPositive();
        assertThat((double) hits / runs).isLessThan(0.001);
        assertThat((double) hunt.failures().size() / hunt.runs())
                .isGreaterThan(20 * Estimate.ofShare(hits, runs).high());
    }

    @Test
    void aHuntedSeedReplays() {
        Result result = Races.REPORTED.withHunting().play(7);

        assertThat(result.digest())
                .isEqualTo(Races.REPORTED.withHunting().play(7).digest());
        assertThat(result.replayCommand().orElseThrow()).endsWith(" --hunt --seed 7");
        assertThat(Races.REPORTED.play(7).simulation().service(Holds.class).all())
                .isEmpty();
    }

    @SimulationTest(hunt = true)
    void aTestCanHuntToo(Simulation simulation) {
        simulation.world().spawn("writer", steadyWriter());
        simulation.runUntilSettled();

        assertThat(simulation.service(Holds.class).all()).isNotEmpty();
    }

    @Test
    void holdsAreFewAndBoundedAndEverythingStaysInOrder() {
        List<Hold> holds = new ArrayList<>();
        for (long seed = 1; seed <= 20; seed++) {
            List<Integer> seen = new ArrayList<>();
            Simulation simulation = Simulation.builder()
                    .seed(seed)
                    .hunt(true)
                    .components()
                    .withActor(
                            "reader",
                            context -> context.view(Kind.CONFIG_MAP).onChange((before, after) -> {
                                if (after != null) {
                                    seen.add(Integer.valueOf(after.name()));
                                }
                            }))
                    .withActor("writer", steadyWriter())
                    .build();
            simulation.runUntilSettled();

            assertThat(seen).isEqualTo(IntStream.range(0, WRITES).boxed().toList());
            holds.addAll(simulation.service(Holds.class).all());
        }

        assertThat(holds).hasSizeBetween(40, 160);
        assertThat(holds).extracting(Hold::channel).contains("watch (configmaps)", "call (apiCall)");
        assertThat(holds)
                .allSatisfy(
                        hold -> assertThat(hold.span()).isBetween(25 * Times.MILLISECOND, 3200 * Times.MILLISECOND));
    }

    private static Actor steadyWriter() {
        return context -> IntStream.range(0, WRITES)
                .forEach(i -> context.after(
                        i * 20L * Times.MILLISECOND,
                        () -> context.api()
                                .create(Unstructured.of(
                                        Kind.CONFIG_MAP, Meta.named("default", "" + i), Fields.EMPTY))));
    }
}
