package io.towtank.scenarios.script;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.journal.Change;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;

/**
 * Waits until a cluster is at rest. One that has CronJobs, a crash loop or a restless autoscaler never settles, so it is
 * also at rest once no node, and no pod of a long-running workload, has come or gone for a while.
 */
final class Rest {
    /** Longer than a Deployment's progress deadline and an autoscaler's delays, by their defaults. */
    static final long QUIET = 15 * Times.MINUTE;

    /** After a step, a container that fails late has its time to do so. */
    static final long QUIET_AT_END = Times.HOUR;

    private static final long STRIDE = 10 * Times.SECOND;
    private static final int LONGEST_WAIT_IN_QUIETS = 6;

    private final Simulation simulation;
    private final ActorContext context;
    private long lastChurn;

    Rest(Simulation simulation, ActorContext context) {
        this.simulation = simulation;
        this.context = context;
        simulation.journal().subscribe(entry -> {
            if (entry instanceof Change change && (change.before() == null || change.removed()) && isChurn(change)) {
                lastChurn = change.time();
            }
        });
    }

    private static boolean isChurn(Change change) {
        return change.object() instanceof Node
                || (change.object() instanceof Pod pod
                        && pod.meta().controller() != null
                        && !pod.isControlledBy(Kind.JOB));
    }

    /** Runs the action at the next rest, or after six times the quiet span if the churn goes on. */
    void await(long quiet, Runnable action) {
        poll(context.now(), quiet, action);
    }

    private void poll(long since, long quiet, Runnable action) {
        context.after(STRIDE, () -> {
            if (simulation.isSettled()
                    || context.now() - Math.max(since, lastChurn) >= quiet
                    || context.now() - since >= LONGEST_WAIT_IN_QUIETS * quiet) {
                action.run();
            } else {
                poll(since, quiet, action);
            }
        });
    }
}
