package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.Container;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerState.Running;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.ContainerState.Waiting;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec.RestartPolicy;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One container of an admitted pod, through all its restarts. It has at most one timer: for what it does next. */
final class ContainerRun extends ContainerUsage implements Runnable {
    static final Waiting CREATING = new Waiting("ContainerCreating", "");
    static final Waiting INITIALIZING = new Waiting("PodInitializing", "");

    private static final int KILLED = 137;
    private static final long BACKOFF_RESET = 10 * Times.MINUTE;

    private ContainerState state;
    private @Nullable ContainerState lastState;
    private Fields other = Fields.EMPTY;
    private @Nullable Timer timer;
    private boolean ready;
    /** It waits for an image, a ConfigMap, or whatever blocked it in a dump. No timer ends this wait. */
    private boolean blocked;

    private boolean signalled;

    /** Its {@code postStart} hook sleeps. Until that ends, a real kubelet neither reports it nor starts the next. */
    private boolean inPostStart;

    /** It is a sidecar whose startup probe has yet to pass. */
    private boolean awaitsStartup;

    private int restarts;
    private int failures;
    private int exitCode;
    private long startupAt = Times.FOREVER;
    private long readyAt = Times.FOREVER;
    private long exitAt = Times.FOREVER;
    private long oomAt = Times.FOREVER;

    ContainerRun(PodWorker worker, Container spec, ContainerPlan plan, Waiting first) {
        super(worker, spec, plan);
        this.state = first;
        this.awaitsStartup =
                spec.role() == Container.Role.SIDECAR && plan.probes().hasStartup();
    }

    boolean isRunning() {
        return state instanceof Running;
    }

    boolean isReady() {
        return ready;
    }

    boolean hasStarted() {
        return !(state instanceof Waiting) || lastState != null;
    }

    boolean isInPostStart() {
        return inPostStart;
    }

    /** Whether this init container or sidecar lets the next container start. */
    boolean hasInitialized() {
        return spec.role() == Container.Role.INIT ? hasSucceeded() : hasStarted() && !awaitsStartup;
    }

    boolean hasSucceeded() {
        return state instanceof Terminated end && end.exitCode() == 0;
    }

    /** Whether it has exited, and its restart policy does not restart it. */
    boolean isDone() {
        RestartPolicy policy = worker.pod().spec().restartPolicy();
        if (!(state instanceof Terminated) || spec.role() == Container.Role.SIDECAR) {
            return false;
        }
        return policy == RestartPolicy.NEVER
                || (hasSucceeded() && (policy == RestartPolicy.ON_FAILURE || spec.role() == Container.Role.INIT));
    }

    ContainerStatus status() {
        boolean shownReady = spec.role() == Container.Role.INIT ? hasSucceeded() : ready;
        return new ContainerStatus(spec.name(), spec.image(), state, lastState, shownReady, restarts, other);
    }

    /** Takes over a container that was there before the simulation. One that was stuck stays so. */
    void adopt(ContainerStatus given) {
        lastState = given.lastState();
        restarts = given.restartCount();
        other = given.other().without("started");
        if (given.state() instanceof Running running) {
            awaitsStartup = false;
            begin(running, context().now());
            ready = given.ready() && !ContainerSettings.NEVER.equals(plan.readyAfter());
            readyAt = ready || plan.readyAfter() == null ? Times.FOREVER : readyAt;
            checkProbes(context().now(), false);
            replan();
        } else if (!(given.state() instanceof Waiting waiting)
                || !(waiting.reason().isEmpty() || waiting.equals(CREATING) || waiting.equals(INITIALIZING))) {
            state = given.state();
            awaitsStartup &= !hasStarted();
            blocked = !isDone() && plan.runFor() == null;
        }
    }

    /** Starts it, or sets its restart, unless it runs, waits or is done. Tells whether it started. */
    boolean proceed() {
        if (isRunning() || blocked || timer != null || isDone()) {
            return false;
        }
        if (state instanceof Terminated end) {
            backOff(end);
            return false;
        }
        return start();
    }

    private void backOff(Terminated end) {
        failures = end.finishedAt() - end.startedAt() >= BACKOFF_RESET ? 0 : failures;
        long delay = worker.kubelet().config().restarts.after(failures++);
        if (delay > 0) {
            Pod pod = worker.pod();
            String name = spec.name();
            String subject = pod.name() + "_" + pod.namespace() + "(" + pod.uid() + ")";
            waitFor(
                    "CrashLoopBackOff",
                    "back-off " + Durations.format(delay) + " restarting failed container=" + name + " pod=" + subject);
            worker.warning("BackOff", () -> "Back-off restarting failed container " + name + " in pod " + subject);
        }
        timer = context().after(delay + context().draw(Latencies.CONTAINER_POLL), this);
    }

    private void waitFor(String reason, String message) {
        lastState = state instanceof Terminated ? state : lastState;
        state = new Waiting(reason, message);
    }

    private boolean start() {
        String name = spec.name();
        String missing = worker.missingConfig(spec);
        boolean hookIsOver = inPostStart;
        inPostStart = false;
        if (plan.pullFails()) {
            String message = "Back-off pulling image \"" + spec.image() + "\"";
            waitFor("ImagePullBackOff", message);
            worker.normal("BackOff", () -> message);
            worker.warning("Failed", () -> "Error: ImagePullBackOff");
            blocked = true;
        } else if (missing != null) {
            waitFor("CreateContainerConfigError", missing);
            worker.warning("Failed", () -> "Error: " + missing);
            blocked = true;
        } else if (plan.postStart().sleep() > 0 && !hookIsOver) {
            inPostStart = true;
            timer = context().after(plan.postStart().sleep(), this);
        } else {
            if (!plan.postStart().known() && plan.readyAfter() == null) {
                KubeletGaps.inHook(spec, "postStart", "ready-after", context());
            }
            restarts += hasStarted() ? 1 : 0;
            lastState = state instanceof Terminated ? state : lastState;
            long since = context().now() - plan.postStart().sleep();
            begin(new Running(since), since);
            checkProbes(since, true);
            replan();
            worker.normal("Started", () -> "Started container " + name);
        }
        return isRunning();
    }

    private void begin(Running running, long since) {
        state = running;
        startCurves(since);
        planExit(since);
        planReadiness(since);
    }

    private void planExit(long since) {
        exitCode = plan.exitCode();
        exitAt = plan.runFor() != null
                ? after(since, plan.runFor())
                : spec.role() == Container.Role.INIT ? since + context().draw(Latencies.INIT_CONTAINER) : Times.FOREVER;
    }

    /** A container that is told when it is Ready passes its startup probe at that same moment. */
    private void planReadiness(long since) {
        Range given = plan.readyAfter();
        readyAt = given != null ? after(since, given) : since + plan.probes().readyPass();
        startupAt = !awaitsStartup
                ? Times.FOREVER
                : given != null ? readyAt : since + plan.probes().startupPass();
        ready = false;
        passProbes();
    }

    private void passProbes() {
        long now = context().now();
        if (startupAt <= now) {
            awaitsStartup = false;
            startupAt = Times.FOREVER;
        }
        if (readyAt <= now) {
            ready = true;
            readyAt = Times.FOREVER;
        }
    }

    private void checkProbes(long since, boolean atStart) {
        if (!ready && plan.readyAfter() != null) {
            KubeletGaps.inUnreadiness(
                    worker.pod(), spec, plan.probes(), Math.min(readyAt, exitAt) - since, atStart, context());
        }
    }

    private long after(long since, Range range) {
        return since + Math.min(range.draw(context().random()), Times.FOREVER - since);
    }

    /** Follows a change of its pod, or of the behaviours. Times that have changed count from now. */
    void follow(Container nextSpec, ContainerPlan next) {
        ContainerPlan old = plan;
        boolean otherImage = !nextSpec.image().equals(spec.image());
        spec = nextSpec;
        if (!otherImage && next.equals(old)) {
            return;
        }
        changePlan(next, context().now());
        blocked = false;
        if (isRunning() && !signalled) {
            if (otherImage) {
                String name = spec.name();
                worker.normal("Killing", () -> "Container " + name + " definition changed, will be restarted");
                end(0, "Completed");
                return;
            }
            if (!Objects.equals(old.runFor(), next.runFor())) {
                planExit(context().now());
            }
            exitCode = next.exitCode();
            if (!Objects.equals(old.readyAfter(), next.readyAfter())) {
                planReadiness(context().now());
                checkProbes(context().now(), awaitsStartup);
            }
        }
        replan();
    }

    void retryConfig() {
        blocked &= !(state instanceof Waiting waiting && waiting.reason().equals("CreateContainerConfigError"));
    }

    /** Sends SIGTERM after the {@code preStop} hook, and SIGKILL at the deadline. */
    void signal(long deadline) {
        if (signalled) {
            return;
        }
        signalled = true;
        String name = spec.name();
        worker.normal("Killing", () -> "Stopping container " + name);
        long now = context().now();
        if (!plan.preStop().known() && plan.stopAfter() == null) {
            KubeletGaps.inHook(spec, "preStop", "stop-after", context());
        }
        long hook = Math.min(plan.preStop().sleep(), Math.max(0, deadline - now));
        long killAt = Math.max(deadline, now + hook + PodWorker.LEAST_GRACE);
        long obeys = plan.stopAfter() != null
                ? after(now, plan.stopAfter())
                : now + context().draw(Latencies.POD_SHUTDOWN);
        long stopAt = obeys > killAt - hook ? killAt : obeys + hook;
        if (stopAt < exitAt) {
            exitAt = stopAt;
            exitCode = obeys > killAt - hook ? KILLED : 0;
        }
        startupAt = Times.FOREVER;
        readyAt = Times.FOREVER;
        arm();
    }

    /** Cancels a pending restart, because the pod is ending. */
    void cancelRestart() {
        if (!isRunning()) {
            cancel();
            if (state instanceof Waiting && lastState != null) {
                state = lastState;
                lastState = null;
            }
        }
    }

    /** Its pod has ended before it ever ran. */
    void neverRan() {
        if (state instanceof Waiting) {
            String message = "The container could not be located when the pod was terminated";
            state = new Terminated(KILLED, "ContainerStatusUnknown", message, Times.NEVER, Times.NEVER);
        }
    }

    /** Terminates the container because its machine has restarted. */
    void lose() {
        if (isRunning()) {
            end(255, "Unknown");
            failures = 0;
        }
    }

    @Override
    void replan() {
        if (isRunning()) {
            oomAt = memoryLimitPassedAt(context().now());
            countPeaks();
            arm();
        }
    }

    /** When it will be killed for its memory, if nothing else happens. */
    long oomAt() {
        return oomAt;
    }

    /** The kernel kills it for the memory of its pod or its node. */
    void killForMemory() {
        end(KILLED, "OOMKilled");
        worker.containerChanged();
    }

    private void arm() {
        long next = Math.min(Math.min(startupAt, readyAt), Math.min(exitAt, oomAt));
        if (timer == null || timer.time() != next) {
            cancel();
            timer = next == Times.FOREVER ? null : context().at(next, this);
        }
    }

    void cancel() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    @Override
    public void run() {
        timer = null;
        long now = context().now();
        if (!isRunning()) {
            start();
        } else if (oomAt <= now && oomAt < exitAt) {
            Key<Pod> key = worker.pod().key();
            String name = spec.name();
            long limit = spec.limits().memory();
            context()
                    .note(
                            key,
                            () -> "container " + name + " passed its memory limit of "
                                    + Quantity.of(Resources.MEMORY, limit) + " and was killed");
            end(KILLED, "OOMKilled");
        } else if (exitAt <= now) {
            end(exitCode, exitCode == 0 ? "Completed" : "Error");
        } else {
            passProbes();
            arm();
        }
        worker.containerChanged();
    }

    private void end(int code, String reason) {
        cancel();
        long startedAt = state instanceof Running running ? running.startedAt() : Times.NEVER;
        state = new Terminated(code, reason, "", startedAt, context().now());
        ready = false;
        endCurves();
    }

    private ActorContext context() {
        return worker.kubelet().context();
    }
}
