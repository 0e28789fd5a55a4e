package io.towtank.scenarios.explore;

import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.onPool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.towtank.core.model.BadInputException;
import io.towtank.scenarios.Samples;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.TextOption;
import io.towtank.scenarios.explore.Exploration.Failure;
import io.towtank.scenarios.explore.Exploration.Outcome;
import io.towtank.scenarios.explore.Exploration.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExplorationTest {
    /** It fails for half of the seeds, and nearly every run has a warning of its own. */
    private static final Scenario COIN = onPool("""
        components: []
        duration: 1m
        steps:
          - {at: 0s..2m, patch: {target: node/pool-1, merge: {spec: {unschedulable: true}}}}
          - {at: 1h..2h, patch: {target: node/pool-1, merge: {}}}
        invariants: [{nodes: {unschedulable: true}, count: 0}]""");

    private static List<Exploration> shards(Sweep sweep, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> sweep.withShard(i + "/" + count).explore(COIN))
                .map(shard -> Exploration.fromJson(shard.toJson(), "shard"))
                .toList();
    }

    @Test
    void findsTheRaceAndItsSeedsReplay() {
        Exploration found = Sweep.of(1, 20).explore(Races.REPORTED);

        assertThat(found.failures())
                .isNotEmpty()
                .allSatisfy(failure -> assertThat(
                                Races.REPORTED.play(failure.seed()).failures().get(0))
                        .hasToString(failure.text()));
        assertThat(found.replayCommand())
                .contains("towtank run max-pods-static-pod-race --invariant '{pods: {reason: OutOfpods}, count: 0}'"
                        + " --seed " + found.failures().get(0).seed());
    }

    @Test
    void findsNothingOnceTheMirrorPodComesFirst() {
        Exploration found = Sweep.of(1, 200).explore(Races.cured(Races.REPORTED));

        assertThat(found.passed()).isTrue();
        assertThat(found.failureRate().orElseThrow().high()).isCloseTo(0.0188, within(0.0001));
    }

    @Test
    void groupsRunsByOutcome() {
        Exploration found = Sweep.of(1, 60).explore(COIN);

        assertThat(found.outcomes())
                .extracting(Outcome::summary)
                .containsExactlyInAnyOrder(
                        "passed; pods: none; nodes: 3 Ready",
                        "failed always: no nodes (unschedulable); pods: none; nodes: 2 Ready, 1 Ready,SchedulingDisabled");
        assertThat(found.outcomes())
                .filteredOn(outcome -> !outcome.passed())
                .singleElement()
                .satisfies(outcome -> {
                    assertThat(outcome.count())
                            .isEqualTo(found.failures().size())
                            .isBetween(15, 45);
                    assertThat(outcome.firstSeed())
                            .isEqualTo(found.failures().get(0).seed());
                });
    }

    @Test
    void theAnswerDoesNotDependOnTheThreads() {
        List<Double> progress = new ArrayList<>();
        Sweep sweep = Sweep.of(1, 40);

        assertThat(sweep.withThreads(7)
                        .withProgress(progress::add)
                        .explore(Races.RARE.withHunting())
                        .toJson())
                .isEqualTo(
                        sweep.withThreads(1).explore(Races.RARE.withHunting()).toJson());
        assertThat(progress).hasSize(40).isSorted().endsWith(1.0);
    }

    @ParameterizedTest
    @CsvSource({"-5..202, 4", "1..2, 4", "1..9, 1"})
    void mergedShardsEqualTheWholeByteForByte(String seeds, int count) {
        Exploration whole = Sweep.of(seeds).explore(COIN);
        List<Exploration> shards = new ArrayList<>(shards(Sweep.of(seeds), count));
        shards.add(shards.remove(0));

        assertThat(Exploration.merge(shards).toJson()).isEqualTo(whole.toJson());
        assertThat(Exploration.merge(shards)).hasToString(whole.toString());
    }

    @Test
    void refusesShardsThatAreNotOneWholeSweep() {
        List<Exploration> two = shards(Sweep.of(1, 4), 2);
        Sweep second = Sweep.of(1, 4).withShard("1/2");

        assertThatThrownBy(() -> Exploration.merge(two.subList(0, 1))).hasMessage("shards are missing: 1/2");
        assertThatThrownBy(() -> Exploration.merge(List.of(two.get(0), two.get(1), two.get(0))))
                .hasMessage("the shard 0/2 is given twice");
        for (Exploration stranger : List.of(
                second.explore(COIN.withHunting()),
                second.explore(COIN.withInvariant("max-pending=1m")),
                Sweep.of(1, 5).withShard("1/2").explore(COIN))) {
            assertThatThrownBy(() -> Exploration.merge(List.of(two.get(0), stranger)))
                    .hasMessageStartingWith("the shards are of different sweeps");
        }
        assertThatThrownBy(() -> Exploration.fromJson(two.get(0).toJson().replace("1..4", "1..8"), "a.json"))
                .hasMessageContaining("do not add up");
    }

    @Test
    void aHuntGivesNoLikelihoods() {
        Exploration found = Sweep.of(1, 10).explore(COIN.withHunting());

        assertThat(found.failureRate()).isEmpty();
        assertThat(found.toJson()).contains("\"share\":null").doesNotContainPattern("\"share\":\\d");
        assertThat(found.toString()).doesNotContain("%");
        assertThat(found.failures()).extracting(Failure::seed).isNotEmpty().isSorted();
    }

    @Test
    void whatGoesWrongInARunNamesTheFirstSuchSeed() {
        Scenario faulty = COIN.withActor(
                "faulty",
                context -> context.after(1, () -> {
                    throw new ArithmeticException("oops");
                }));
        Scenario mistaken = onPool("steps: [{at: 1s, scale: {target: deployment/wbe, replicas: 1}}]", WEB);

        assertThatThrownBy(() -> Sweep.of(5, 50).explore(faulty)).hasMessageContainingAll("seed 5:", "oops");
        assertThatThrownBy(() -> Sweep.of(5, 50).explore(mistaken))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("scenario:4:")
                .hasMessageEndingWith("(seed 5)");
    }

    @Test
    void givesEachWarningOnceAndShowsTenUnlessAskedForAll() {
        Scenario noisy = Samples.onPool("")
                .withActor("noisy", context -> IntStream.range(10, 22).forEach(i -> context.warn("noise " + i)));

        Exploration found = Sweep.of(3, 4).explore(noisy);

        assertThat(found.warnings())
                .hasSize(12)
                .first()
                .extracting(Warning::firstSeed, Warning::text)
                .containsExactly(3L, "noise 10");
        assertThat(found.toText()).contains("noise 19", "and 2 more warnings").doesNotContain("noise 20", "\033");
        assertThat(found.toText(TextOption.ALL, TextOption.COLOUR))
                .contains("noise 21", "\033[33m")
                .doesNotContain("more warnings");
    }

    @Test
    void aBareCountOfSeedsIsToldItsRange() {
        assertThatThrownBy(() -> Sweep.of("20")).hasMessageEndingWith("such as 1..20");
    }

    @Test
    void shardsThatReadOtherRowsDoNotMerge(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("s.yaml"), Samples.text("arrivals: [{csv: t.csv, at: '${t}s'}]"));
        Files.writeString(folder.resolve("t.csv"), "t\n1");
        Exploration first = Sweep.of(1, 2).withShard("0/2").explore(Scenario.load(file));
        Sweep second = Sweep.of(1, 2).withShard("1/2");
        assertThat(Exploration.merge(List.of(first, second.explore(Scenario.load(file))))
                        .runs())
                .isEqualTo(2);

        Files.writeString(folder.resolve("t.csv"), "t\n2");
        assertThatThrownBy(() -> Exploration.merge(List.of(first, second.explore(Scenario.load(file)))))
                .hasMessageContaining("different sweeps");
    }

    @Test
    void runsThatCheckedNothingGiveNoConfidence() {
        Scenario sometimes = onPool("""
    assume: [never-asked]
    components: []
    duration: 1m
    steps:
      - {at: 0s..2m, patch: {target: node/pool-1, merge: {spec: {unschedulable: true}}}}
      - {when: {nodes: {unschedulable: true}, count: 1}, expect: {nodes: {}, count: 3}}""");

        assertThat(Sweep.of(1, 20).explore(sometimes).toText())
                .contains("the moment of no check came")
                .doesNotContain("confidence");
        assertThat(Sweep.of(1, 2).withShard("3/4").explore(sometimes).toText()).contains("no seed falls to this shard");
    }

    @Test
    void everyFormOfAHuntSaysSo() {
        assertThat(Sweep.of(1, 2).explore(COIN.withHunting()).toMarkdown()).contains("seeds 1..2, hunting");
        assertThat(Sweep.of(1, 1).vary(COIN.withHunting(), "duration=1m,2m").toText())
                .contains("seeds 1..1, hunting");
    }
}
