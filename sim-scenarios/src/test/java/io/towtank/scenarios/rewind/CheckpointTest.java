package io.towtank.scenarios.rewind;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    private static final class State {
        final Map<String, List<Integer>> lists = new LinkedHashMap<>();
        final Set<State> byRank = new TreeSet<>(Comparator.comparingInt(state -> state.rank));
        final BitSet bits = new BitSet();
        final long[] numbers = {1, 2};
        int rank;
        double share = 0.25;
        boolean open;
        String name = "";

        @Override
        public String toString() {
            return List.of(lists, byRank, bits, numbers[1], rank, share, open, name)
                    .toString();
        }
    }

    @Test
    void fieldsContentsAndOrdersComeBack() throws Exception {
        State state = new State();
        State first = new State();
        State second = new State();
        second.rank = 1;
        state.byRank.addAll(List.of(first, second));
        List<Integer> list = new ArrayList<>(List.of(1));
        state.lists.put("a", list);
        state.lists.put("b", List.of(2));
        String before = state.toString();
        Checkpoint checkpoint = Checkpoint.of(state);

        state.lists.remove("a");
        state.lists.put("a", list);
        list.set(0, 3);
        state.byRank.remove(first);
        first.rank = 2;
        state.byRank.add(first);
        state.bits.set(70);
        state.numbers[1]++;
        state.share = Double.NaN;
        state.open = true;
        checkpoint.rewind();

        assertThat(state).hasToString(before);
    }

    @Test
    void eachFieldComesBackAmongManyObjects() throws Exception {
        List<State> states = Stream.generate(State::new).limit(2000).toList();
        Checkpoint checkpoint = Checkpoint.of(states);

        states.get(0).rank = -1;
        states.get(7).share = 0.5;
        states.get(8).name = "other";
        states.get(1999).open = true;
        checkpoint.rewind();

        assertThat(states.stream().map(State::toString).distinct()).containsExactly(new State().toString());
    }

    @Test
    void aStartWithStateThatCannotBeSavedIsBuiltForEachRun() {
        Rewinder<List<AtomicInteger>> starts = new Rewinder<>(() -> List.of(new AtomicInteger()), 100);

        assertThat(Stream.generate(() -> starts.use(start -> start.get(0).incrementAndGet()))
                        .limit(3))
                .containsExactly(1, 1, 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "apply-resets-hpa",
                "budget-blocks-drain",
                "cascade-under-load",
                "consolidate",
                "daemonset-crowded-out",
                "nodes-expire-together",
                "qos-under-pressure",
                "rollout-waits-for-its-disk",
                "slow-start-is-killed",
                "spread-stuck-on-stockout",
                "volume-in-empty-zone"
            })
    void aRewoundRunHasTheDigestOfANewOne(String name) throws Exception {
        Scenario scenario = Scenario.bundled(name);
        Play rewound = started(scenario);
        Checkpoint checkpoint = Checkpoint.of(rewound);
        String other = outcome(rewound, Simulation::drainNodes);
        checkpoint.rewind();

        assertThat(outcome(rewound, Simulation::failNodes))
                .isEqualTo(outcome(started(scenario), Simulation::failNodes))
                .isNotEqualTo(other);
    }

    private static Play started(Scenario scenario) {
        Play play = scenario.start(1);
        play.simulation().runFor(Duration.ofSeconds(130));
        return play;
    }

    private static String outcome(Play play, BiConsumer<Simulation, String> fault) {
        Simulation cluster = play.simulation();
        cluster.server().list(Kind.NODE).stream().limit(1).forEach(node -> fault.accept(cluster, node.name()));
        cluster.runFor(Duration.ofMinutes(12));
        return cluster.digest() + cluster.warnings() + play.stop().verdicts();
    }
}
