package io.towtank.bench.real;

import static java.time.Duration.ofMillis;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.scenarios.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** How a scenario ends on Towtank, for one seed after another. */
final class SimulatedRuns {
    private static final int FIRST = 30;

    /** What a kubelet reports as it merely starts and stops pods, and loses and regains contact. */
    private static final Set<String> ORDINARY_EVENTS = Set.of("Started", "Killing", "Created", "Pulled", "NodeReady");

    private final int most;
    private final List<Scenario> paces;
    private final List<Outcome> outcomes = new ArrayList<>();
    private final Map<String, String> obstacles = new TreeMap<>();

    /** The seeds take three paces in turn, because a real control plane on a busy machine is slower than a good one. */
    SimulatedRuns(RealInput input, int most) {
        this.most = most;
        this.paces = List.of(input.scenario, slowed(input, 40), slowed(input, 200));
        playUpTo(FIRST);
    }

    private static Scenario slowed(RealInput input, long millis) {
        Timing timing = input.timing()
                .with(Latencies.API_CALL, ofMillis(2), ofMillis(millis))
                .with(Latencies.WATCH, ofMillis(1), ofMillis(millis))
                .with(Latencies.POD_STATUS, ofMillis(10), ofMillis(2 * millis));
        return input.scenario.withSettings(builder -> builder.timing(timing));
    }

    boolean hasMore() {
        return outcomes.size() < most;
    }

    void playMore() {
        playUpTo(Math.min(most, 2 * outcomes.size()));
    }

    private void playUpTo(int last) {
        for (int seed = outcomes.size() + 1; seed <= last; seed++) {
            Simulation run = paces.get(seed % paces.size()).play(seed).simulation();
            outcomes.add(Outcome.of(
                    kind -> run.server().list(kind).stream()
                            .map(ApiObject::toFields)
                            .toList(),
                    run.journal().removals().stream()
                            .map(Change::object)
                            .filter(object -> object.kind().equals(Kind.POD))
                            .map(ApiObject::toFields)
                            .toList()));
            findObstacles(run);
        }
    }

    private void findObstacles(Simulation run) {
        for (Event event : run.events()) {
            if (event.source().equals("kubelet") && !ORDINARY_EVENTS.contains(event.reason())) {
                obstacles.putIfAbsent(
                        event.reason(),
                        beyondTheStandIn(run, Keys.qualified(event.about()) + " has the event " + event.reason()));
            }
        }
        for (var entry : run.journal().entries()) {
            if (entry instanceof Change change
                    && change.object() instanceof Pod pod
                    && pod.status().containers().stream().anyMatch(container -> container.restartCount() > 0)) {
                obstacles.putIfAbsent(
                        "restart", beyondTheStandIn(run, Keys.qualified(pod.key()) + " restarts a container"));
            }
        }
    }

    private static String beyondTheStandIn(Simulation run, String what) {
        return "on Towtank, with the seed " + run.seed() + ", " + what
                + "; the real side's stand-in for the kubelet does not play that";
    }

    List<Outcome> outcomes() {
        return List.copyOf(outcomes);
    }

    /** What Towtank's kubelets did in these runs, and the real side's stand-in would not. */
    List<String> obstacles() {
        return List.copyOf(obstacles.values());
    }
}
