package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Container;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerState.Running;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.ContainerState.Waiting;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One container of an admitted pod, through all its restarts. It has at most one timer: for what it does next. */
final class ContainerRun extends ContainerUsage implements Runnable {
    static final Waiting CREATING = new Waiting("ContainerCreating", "");
    static final Waiting INITIALIZING = new Waiting("PodInitializing", "");

    static final int KILLED = 137;

    final Prober prober;
    final ContainerCreation creation = new ContainerCreation(this);
    private final RestartBackoff backoff = new RestartBackoff();
    private ContainerState state;
    private @Nullable ContainerState lastState;
    private Fields other = Fields.EMPTY;
    private @Nullable Timer timer;

    private @Nullable Termination termination;
    /** It waits for an image, a ConfigMap, or whatever blocked it in a dump. No timer ends this wait. */
    private boolean blocked;

    /** It is to start, whatever its last exit and its restart policy say. */
    private boolean due;

    /** Its {@code postStart} hook sleeps. Until that ends, a real kubelet neither reports it nor starts the next. */
    private boolean inPostStart;

    /** It has run and passed any startup probe, since its pod's sandbox was made. */
    private boolean hasBeenUp;

    private int restarts;
    private int exitCode;

    private long exitAt = Times.FOREVER;
    private long oomAt = Times.FOREVER;

    ContainerRun(PodWorker worker, Container spec, ContainerPlan plan, Waiting first) {
        super(worker, spec, plan);
        this.state = first;
        this.prober = new Prober(this, context().now());
    }

    boolean isRunning() {
        return state instanceof Running;
    }

    boolean isReady() {
        return prober.isReady();
    }

    /**
     * Makes it answer no probe from now on, through restarts, until this is called with {@code null}.
     *
     * @param why the end of the message "Liveness probe failed: "
     */
    void setUnresponsive(@Nullable String why) {
        prober.setHindrance(why);
    }

    boolean hasStarted() {
        return !(state instanceof Waiting) || lastState != null;
    }

    boolean isInPostStart() {
        return inPostStart;
    }

    /** Whether this init container or sidecar lets the next container start. */
    boolean hasInitialized() {
        return spec.role() == Container.Role.INIT ? hasSucceeded() && !due : hasBeenUp;
    }

    boolean hasSucceeded() {
        return state instanceof Terminated end && end.exitCode() == 0;
    }

    /** Whether it has exited, and its restart policy does not restart it. */
    boolean isDone() {
        if (!(state instanceof Terminated end) || due || spec.role() == Container.Role.SIDECAR) {
            return false;
        }
        return (hasSucceeded() && spec.role() == Container.Role.INIT)
                || !RestartRules.restarts(spec, end.exitCode(), worker.pod().spec(), context());
    }

    ContainerStatus status() {
        boolean shownReady = spec.role() == Container.Role.INIT ? hasSucceeded() : isReady();
        Fields rest = isRunning() && !prober.isStarted() ? other.with("started", false) : other;
        return new ContainerStatus(spec.name(), spec.image(), state, lastState, shownReady, restarts, rest);
    }

    /** Takes over a container that was there before the simulation. One that was stuck stays so. */
    void adopt(ContainerStatus given) {
        lastState = given.lastState();
        restarts = given.restartCount();
        other = given.other().without("started");
        if (given.state() instanceof Running running) {
            begin(running, context().now());
            prober.adopt(given, running.startedAt());
            creation.keepImage();
            replan();
        } else if (!(given.state() instanceof Waiting waiting)
                || !(waiting.reason().isEmpty() || waiting.equals(CREATING) || waiting.equals(INITIALIZING))) {
            state = given.state();
            hasBeenUp = hasStarted();
            blocked = !isDone() && plan.runFor() == null;
        }
    }

    /** Its part in a sync of its pod: it is probed, started, or has its restart set. Tells whether it started. */
    boolean proceed() {
        boolean started = false;
        if (isRunning()) {
            prober.sync();
        } else if (blocked || timer != null || isDone()) {
            return false;
        } else if (state instanceof Terminated end && !due) {
            backOff(end);
        } else {
            started = start();
        }
        hasBeenUp |= prober.isStarted();
        return started;
    }

    private void backOff(Terminated end) {
        long delay = backoff.after(end, worker.kubelet().config().restarts);
        if (delay > 0) {
            RestartBackoff.Messages messages = backoff.messages(delay, spec.name(), worker);
            waitFor("CrashLoopBackOff", messages.status());
            worker.warning("BackOff", messages::event);
        }
        timer = context().after(delay + context().draw(Latencies.CONTAINER_POLL), this);
    }

    private void waitFor(String reason, String message) {
        lastState = state instanceof Terminated ? state : lastState;
        state = new Waiting(reason, message);
    }

    void block(String reason, String message) {
        waitFor(reason, message);
        blocked = true;
    }

    /** Tries to start it at that time, unless a try is set for earlier. */
    void retryBy(long time, Urgency urgency) {
        long next = timer == null ? time : Math.min(time, timer.time());
        cancel();
        timer = context().at(next, urgency, this);
    }

    private boolean start() {
        if (!inPostStart && !creation.attempt()) {
            return false;
        }
        if (plan.postStart().sleep() > 0 && !inPostStart) {
            inPostStart = true;
            timer = context().after(plan.postStart().sleep(), this);
            return false;
        }
        if (!plan.postStart().known() && plan.readyAfter() == null) {
            KubeletGaps.inHook(spec, "postStart", "ready-after", context());
        }
        inPostStart = false;
        due = false;
        restarts += hasStarted() ? 1 : 0;
        lastState = state instanceof Terminated ? state : lastState;
        long since = context().now() - plan.postStart().sleep();
        begin(new Running(since), since);
        String name = spec.name();
        worker.normal("Started", () -> "Started container " + name);
        prober.containerStarted(since);
        replan();
        return true;
    }

    private void begin(Running running, long since) {
        state = running;
        startCurves(since);
        planExit(since);
    }

    private void planExit(long since) {
        exitCode = plan.exitCode();
        exitAt = plan.runFor() != null
                ? Responsiveness.after(since, plan.runFor(), context().random())
                : spec.role() == Container.Role.INIT ? since + context().draw(Latencies.INIT_CONTAINER) : Times.FOREVER;
    }

    /** Follows a change of its pod, or of the behaviours. Times that have changed count from now. */
    void follow(Container nextSpec, ContainerPlan next) {
        ContainerPlan old = plan;
        boolean otherImage = !nextSpec.image().equals(spec.image());
        boolean resized = !Resizes.haveSameSize(spec, nextSpec);
        spec = nextSpec;
        if (!otherImage && !resized && next.equals(old)) {
            return;
        }
        changePlan(next, context().now());
        if (otherImage) {
            creation.reset();
            backoff.reset();
        } else if (!old.pull().isDeclared()) {
            creation.keepImage();
        }
        if (!isRunning() && !inPostStart && (blocked || otherImage)) {
            cancel();
        }
        blocked = false;
        if (isRunning() && termination == null) {
            if (!Objects.equals(old.runFor(), next.runFor())) {
                planExit(context().now());
            }
            exitCode = next.exitCode();
            if (otherImage && spec.role() != Container.Role.INIT) {
                restart("definition changed", worker.pod().spec().gracePeriodSeconds());
            }
        }
        if (isRunning()) {
            prober.follow(old);
        }
        replan();
    }

    /** Stops it gracefully and starts it again. The reason follows its name in the event. */
    void restart(String why, long graceSeconds) {
        restartWith(
                spec.role() == Container.Role.SIDECAR
                        ? "Init container " + spec.name() + " " + why
                        : "Container " + spec.name() + " " + why + ", will be restarted",
                graceSeconds);
    }

    void restartWith(String message, long graceSeconds) {
        if (isRunning() && termination == null) {
            Termination begun = terminate(message, context().now() + Times.seconds(graceSeconds));
            begun.restarts = true;
            begun.takeTurn();
        }
    }

    /** Begins its stop with that event, or returns the stop that is under way. */
    Termination terminate(String message, long deadline) {
        if (termination == null) {
            termination = new Termination(this, message, deadline);
        }
        return termination;
    }

    void exitBy(long time, int code) {
        if (time < exitAt) {
            exitAt = time;
            exitCode = code;
            arm();
        }
    }

    /** Cancels a pending restart, because the pod is ending. */
    void cancelRestart() {
        due = false;
        creation.reset();
        if (termination != null) {
            termination.restarts = false;
        }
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
        termination = null;
        if (isRunning()) {
            end(255, "Unknown", /* keepsFiles= */ !EmptyDirs.hasFilesInMemory(plan));
        }
        cancel();
        inPostStart = false;
    }

    /** In a new sandbox, init containers run again. */
    void initializeAgain() {
        hasBeenUp = false;
        due |= spec.role() == Container.Role.INIT;
    }

    /** A new kubelet knows of no back-off, and of no pull. */
    void kubeletRestarted() {
        backoff.reset();
        blocked &= !creation.hasFailed();
        creation.reset();
        if (!isRunning() && !inPostStart) {
            cancel();
        }
        prober.kubeletRestarted();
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
        long next = Math.min(exitAt, oomAt);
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
            due = true;
            blocked = false;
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
            arm();
        }
        worker.containerChanged();
    }

    private void end(int code, String reason) {
        end(code, reason, /* keepsFiles= */ true);
    }

    private void end(int code, String reason, boolean keepsFiles) {
        cancel();
        long startedAt = state instanceof Running running ? running.startedAt() : Times.NEVER;
        Terminated exit = new Terminated(code, reason, "", startedAt, context().now());
        state = exit;
        boolean restarting = termination != null && termination.restarts;
        termination = null;
        prober.containerExited();
        if (restarting && backoff.allowsAtOnce(exit, lastState, worker.kubelet().config().restarts)) {
            due = true;
            timer = context().after(context().draw(Latencies.CONTAINER_POLL), this);
        }
        endCurves();
        if (keepsFiles && plan.emptyDirFiles().peak() > 0) {
            KubeletGaps.inExit(this);
        }
    }

    /** Journals why it does what it does next. The text follows its name. */
    void note(Supplier<String> text) {
        String name = spec.name();
        worker.note(() -> "container " + name + " " + text.get());
    }

    ActorContext context() {
        return worker.kubelet().context();
    }
}
