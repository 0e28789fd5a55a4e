package io.towtank.scenarios;

import io.towtank.core.Simulation;
import io.towtank.core.engine.loop.Gate;
import io.towtank.core.kubelet.Loads;
import io.towtank.core.scheduler.Decision;
import io.towtank.plugins.descheduler.DeschedulerFindings;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.script.Director;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a scenario. Its steps act, and its checks are asked, as the simulation's time passes. */
public final class Play {
    private final Scenario scenario;
    private final Director director;
    private final @Nullable List<Decision> decisions;
    private final DeschedulerFindings findings;

    Play(Scenario scenario, Director director, @Nullable List<Decision> decisions) {
        this.scenario = scenario;
        this.director = director;
        this.decisions = decisions;
        this.findings = director.simulation().service(DeschedulerFindings.class);
    }

    /** The cluster, to look at, act on and run for as long as you like. */
    public Simulation simulation() {
        return director.simulation();
    }

    /** Tells the listener just before each step with {@code at: rest}, such as the one that applies a change. */
    public void beforeRestStep(Runnable listener) {
        director.beforeRestStep(listener);
    }

    /** Whether the scenario has an expectation or an invariant. */
    public boolean hasChecks() {
        return !director.judged().isEmpty();
    }

    /** Runs what is left of the scenario, and then gives its result. */
    public Result finish() {
        director.runToEnd();
        return stop();
    }

    /**
     * Keeps the load as it is now: each total stays at its value, and the arrivals, timed steps and expectations that are
     * still to come are dropped. Invariants, and steps that wait for a condition, stay armed.
     */
    public void holdLoad() {
        simulation().service(Gate.Mount.class).pass(() -> {
            director.cutShort();
            simulation().service(Loads.class).hold();
            return this;
        });
    }

    /** Ends the scenario at this moment. The checks that are still to come are not asked. */
    public Result stop() {
        // The clients of a served simulation may still be at work.
        return simulation().service(Gate.Mount.class).pass(this::close);
    }

    private Result close() {
        director.close();
        Bearing bearing = new Bearing(simulation());
        return new Result(
                scenario,
                simulation(),
                director.judged().stream()
                        .map(monitor -> new Verdict(monitor, bearing))
                        .toList(),
                bearing.gaps(),
                director.notes(),
                decisions,
                List.copyOf(findings.wouldEvict()));
    }
}
