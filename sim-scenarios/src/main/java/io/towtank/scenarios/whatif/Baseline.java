package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Component;
import io.towtank.core.availability.Account;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.core.signal.Signals;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.script.ScenarioDocument;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Brings a scenario's cluster to the state that a question is put to. */
final class Baseline {
    static final Duration STRIDE = Duration.ofSeconds(10);
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);
    private static final Duration LONGEST_START = Duration.ofMinutes(15);

    private Baseline() {}

    /** The cluster after the scenario's steps and at rest, for a question in which its checks have no say. */
    static Simulation of(Scenario scenario, long seed) {
        Play play = scenario.start(seed);
        toRest(scenario, play);
        if (!play.stop().verdicts().isEmpty()) {
            play.simulation()
                    .world()
                    .finding(
                            "checks-ignored",
                            "expectations and invariants have no say in this answer; towtank run judges them");
        }
        return play.simulation();
    }

    static void toRest(Scenario scenario, Play play) {
        Simulation cluster = play.simulation();
        if (hasPlot(scenario)) {
            play.finish();
        }
        prepare(cluster);
        Duration end = cluster.elapsed().plus(LONGEST_WAIT);
        do {
            cluster.runFor(STRIDE);
        } while (!cluster.isSettled() && cluster.elapsed().compareTo(end) < 0);
        if (!cluster.isSettled()) {
            cluster.world()
                    .finding("unsettled", "the cluster had not settled after an hour, when the question was put");
        }
    }

    /** Plays until that time, holds the load there, and gives the workloads that are starting time to do so. */
    static void toMoment(Play play, Duration time, Predicate<Account> isStarting) {
        Simulation cluster = play.simulation();
        cluster.runFor(time);
        play.holdLoad();
        prepare(cluster);
        Duration end = time.plus(LONGEST_START);
        while (!cluster.isSettled()
                && cluster.elapsed().compareTo(end) < 0
                && cluster.availability().accounts().stream()
                        .anyMatch(account -> !account.key().kind().equals(Kind.SERVICE) && isStarting.test(account))) {
            cluster.runFor(STRIDE);
        }
    }

    private static void prepare(Simulation cluster) {
        for (Unstructured cron : cluster.server().list(Kind.CRON_JOB)) {
            if (!cron.spec().bool("suspend", false)) {
                cluster.server().patch(cron, old -> old.withSpec(old.spec().with("suspend", true)));
                cluster.world().finding("held-still", "CronJobs are suspended while the question is put");
            }
        }
        Signals signals = cluster.service(Signals.class);
        if (signals.repeat()) {
            signals.hold();
            cluster.world()
                    .finding("held-still", "signals and cron triggers keep their value while the question is put");
        }
        for (String component : cluster.components(Component::isEssential)) {
            if (!cluster.isRunning(component)) {
                cluster.world()
                        .mistake(
                                "component-off",
                                "the answer is that of a cluster whose " + component + " is switched off");
            }
        }
    }

    /** Whether the scenario says what happens first, or for how long. */
    static boolean hasPlot(Scenario scenario) {
        return Stream.of("steps", "arrivals", "duration").anyMatch(field -> has(scenario, field));
    }

    static boolean has(Scenario scenario, String field) {
        return scenario.documents().stream()
                .filter(ScenarioDocument::is)
                .anyMatch(document -> document.content().object("spec").has(field));
    }
}
