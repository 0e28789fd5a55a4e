package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.internal.ScenarioDocument;
import java.time.Duration;
import java.util.List;

/** The cluster that a question is put to: the scenario's, after its steps, and at rest. */
final class Baseline {
    static final Duration STRIDE = Duration.ofSeconds(10);
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    private Baseline() {}

    static Simulation of(Scenario scenario, long seed) {
        Play play = scenario.start(seed);
        Simulation cluster = play.simulation();
        if (hasPlot(scenario)) {
            play.finish();
        }
        for (Unstructured cron : cluster.server().list(Kind.CRON_JOB)) {
            if (!cron.spec().bool("suspend", false)) {
                cluster.server().patch(cron, old -> old.withSpec(old.spec().with("suspend", true)));
                cluster.world().warn("CronJobs are suspended while the question is put");
            }
        }
        for (String component : List.of("scheduler", "kubelet", "controllers")) {
            if (!cluster.isRunning(component)) {
                cluster.world().warn("the answer is that of a cluster whose " + component + " is switched off");
            }
        }
        Duration end = cluster.elapsed().plus(LONGEST_WAIT);
        do {
            cluster.runFor(STRIDE);
        } while (!cluster.isSettled() && cluster.elapsed().compareTo(end) < 0);
        if (!cluster.isSettled()) {
            cluster.world().warn("the cluster had not settled after an hour, when the question was put");
        }
        if (!play.stop().verdicts().isEmpty()) {
            cluster.world().warn("expectations and invariants have no say in this answer; towtank run judges them");
        }
        return cluster;
    }

    /** Whether the scenario says what happens first, or for how long. */
    static boolean hasPlot(Scenario scenario) {
        return scenario.documents().stream()
                .filter(ScenarioDocument::is)
                .map(document -> document.content().object("spec"))
                .anyMatch(spec -> spec.has("steps") || spec.has("arrivals") || spec.has("duration"));
    }
}
