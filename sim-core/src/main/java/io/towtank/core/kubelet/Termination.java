package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Range;
import io.towtank.core.model.Container;
import io.towtank.core.model.Kind;
import io.towtank.core.model.PodSpec.RestartPolicy;
import io.towtank.core.model.Times;
import java.util.Objects;

/** The stop of one running container: its {@code preStop} hook, then SIGTERM, and SIGKILL at the deadline. */
final class Termination {
    /** However short the grace period, a container gets this long after SIGTERM. */
    private static final long LEAST_GRACE = 2 * Times.SECOND;

    /** The exit code of a process that SIGTERM ends. */
    private static final int INTERRUPTED = 143;

    /** The kubelet stops the container in order to start it again. */
    boolean restarts;

    private final ContainerRun container;
    private final long hookEnd;
    private final long deadline;
    private final long stopAfter;

    /** Runs the hook. SIGTERM follows at {@link #takeTurn}, or for a sidecar at the deadline if that comes first. */
    Termination(ContainerRun container, String message, long deadline) {
        ContainerPlan plan = container.plan;
        ActorContext context = container.context();
        Range given = plan.stopAfter();
        container.worker.normal("Killing", () -> message);
        if (!plan.preStop().known() && given == null) {
            KubeletGaps.inHook(container.spec, "preStop", "stop-after", context);
        }
        this.container = container;
        this.deadline = deadline;
        this.hookEnd = context.now() + Math.min(plan.preStop().sleep(), Math.max(0, deadline - context.now()));
        this.stopAfter = given != null ? given.draw(context.random()) : context.draw(Latencies.POD_SHUTDOWN);
        container.prober.containerStopping();
        if (container.spec.role() == Container.Role.SIDECAR) {
            sendSigterm(deadline);
        }
    }

    /** Kills a container whose startup or liveness probe has failed too often. */
    static void forProbe(ContainerRun container, Probe probe) {
        PodWorker worker = container.worker;
        String why = "failed " + probe.type().word + " probe";
        long podGrace = worker.pod().spec().gracePeriodSeconds();
        long grace = Objects.requireNonNullElse(probe.graceSeconds(), podGrace);
        if (container.spec.role() == Container.Role.SIDECAR
                || RestartRules.policy(container.spec, worker.pod().spec(), container.context())
                        != RestartPolicy.NEVER) {
            container.restart(why, grace);
        } else if (Containers.isLastToRun(container, worker.containers)) {
            worker.stop(podGrace, StopReason.PLAIN);
        } else {
            long deadline = container.context().now() + Times.seconds(grace);
            container
                    .terminate("Container " + container.spec.name() + " " + why, deadline)
                    .takeTurn();
        }
    }

    /** No other container has to stop before this one. */
    void takeTurn() {
        sendSigterm(container.context().now());
    }

    private void sendSigterm(long turn) {
        long sigterm = Math.max(hookEnd, Math.min(turn, deadline));
        long allowance = Math.max(LEAST_GRACE, deadline - sigterm);
        container.exitBy(
                sigterm + Math.min(stopAfter, allowance),
                stopAfter > allowance ? ContainerRun.KILLED : codeOnSigterm());
    }

    /** Exit code 0 would tell a Job that the work is done, so there only a container with a declared shutdown gives it. */
    private int codeOnSigterm() {
        return container.plan.stopAfter() == null
                        && container.spec.role() == Container.Role.MAIN
                        && container.worker.pod().isControlledBy(Kind.JOB)
                ? INTERRUPTED
                : 0;
    }
}
