package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Container;
import io.towtank.core.model.Container.Role;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The life of one admitted pod: its containers start in order, restart by its policy, and stop gracefully. */
final class PodWorker {
    /** A start that is quicker is reported once, as Running, without a write for ContainerCreating before it. */
    private static final long SLOW_START = 5 * Times.SECOND;

    private enum Stage {
        CREATING,
        RUNNING,
        STOPPING,
        ENDED
    }

    final ContainerRun[] containers;
    /** As it was admitted, or last resized. */
    Resources requests;

    final boolean isStatic;
    private final Kubelet kubelet;
    private final StatusWriter status;
    private Pod pod;
    private Stage stage = Stage.CREATING;
    private StopReason stopReason = StopReason.PLAIN;
    private long startTime;
    private long killTime;
    private boolean initialized;
    /** Its init containers run again after a reboot. */
    private boolean reinitializing;

    private Sandbox.@Nullable Wait wait;
    private @Nullable Timer pause;
    private @Nullable Timer deadline;
    private @Nullable PodResize resize;
    private List<Runnable> afterEnd = List.of();
    /** A pull blocks the pod's sync, and with it all this. */
    private List<Runnable> afterPull = List.of();

    PodWorker(Kubelet kubelet, Pod given, boolean isStatic) {
        this.kubelet = kubelet;
        this.pod = Resizes.applied(given);
        this.isStatic = isStatic;
        this.requests = Resizes.allocated(given).spec().requests();
        this.status = new StatusWriter(kubelet, isStatic ? null : pod);
        this.startTime = context().now();
        this.initialized = pod.spec().initContainers().isEmpty();
        List<Container> specs = pod.spec().allContainers();
        List<ContainerPlan> plans = kubelet.shared().plans.of(pod);
        this.containers = new ContainerRun[specs.size()];
        for (int i = 0; i < containers.length; i++) {
            containers[i] = new ContainerRun(
                    this, specs.get(i), plans.get(i), initialized ? ContainerRun.CREATING : ContainerRun.INITIALIZING);
        }
        KubeletGaps.inPlans(pod, plans, context());
    }

    Pod pod() {
        return pod;
    }

    Kubelet kubelet() {
        return kubelet;
    }

    StatusWriter status() {
        return status;
    }

    boolean isCritical() {
        return Admission.isCritical(pod, isStatic);
    }

    /** Whether it has not begun to stop. */
    boolean isActive() {
        return stage.compareTo(Stage.STOPPING) < 0;
    }

    boolean hasSandbox() {
        return stage == Stage.RUNNING || stage == Stage.STOPPING;
    }

    /** The pod as the kubelet's messages name it. */
    String logName() {
        return pod.name() + "_" + pod.namespace() + "(" + pod.uid() + ")";
    }

    void start() {
        long delay = context().draw(Latencies.POD_STARTUP);
        pause = context().after(delay, this::resume);
        setDeadline();
        if (delay > SLOW_START) {
            report();
        }
    }

    /** Takes over a pod that was on the node before the simulation, and writes nothing unless that is needed. */
    void adopt(Pod given) {
        long now = context().now();
        status.adopt(given);
        resize = isStatic ? null : PodResize.adopt(this, given);
        startTime =
                given.status().startTime() == Times.NEVER ? now : given.status().startTime();
        Condition ready = given.status().conditions().get(Condition.READY);
        stage = Stage.RUNNING;
        initialized |= given.phase() == Phase.RUNNING;
        Containers.adopt(containers, given, startTime);
        setDeadline();
        boolean started = proceed();
        if (Containers.areOver(containers)) {
            stop(pod.spec().gracePeriodSeconds(), StopReason.PLAIN);
        } else if (started || ready == null || ready.isTrue() != isReady() || given.phase() != phase()) {
            report();
        } else {
            share();
        }
    }

    void update(Pod newer) {
        Pod older = pod;
        if (resize == null
                && !isStatic
                && !older.specFields().equals(newer.specFields())
                && !Resizes.haveSameSize(older.spec(), newer.spec())) {
            resize = new PodResize(this, older.spec());
        }
        pod = resize == null ? newer : resize.see(newer);
        if (!older.specFields().equals(newer.specFields())
                || !older.labels().equals(newer.labels())
                || !older.meta().annotations().equals(newer.meta().annotations())) {
            follow();
        }
        seeStatus(newer);
    }

    /** Gives the containers the resources that they have in that version of its pod. */
    void setResources(Pod resized) {
        if (!Resizes.haveSameSize(pod.spec(), resized.spec())) {
            pod = resized;
            follow();
        }
    }

    void usageChanged() {
        if (resize != null) {
            resize.usageChanged();
        }
    }

    /** Corrects the Ready condition if another actor has changed it, or has satisfied a readiness gate. */
    void seeStatus(Pod shown) {
        if (status.see(shown) && stage == Stage.RUNNING && shown.isReady() != isReady()) {
            report();
        }
    }

    void follow() {
        if (waitsForPull(this::follow)) {
            return;
        }
        List<ContainerPlan> plans = kubelet.shared().plans.of(pod);
        if (stage != Stage.ENDED && plans.size() == containers.length) {
            KubeletGaps.inPlans(pod, plans, context());
            for (int i = 0; i < containers.length; i++) {
                containers[i].follow(pod.spec().allContainers().get(i), plans.get(i));
            }
            setDeadline();
            containerChanged();
        }
    }

    private void setDeadline() {
        cancel(deadline);
        Long seconds = pod.specFields().number("activeDeadlineSeconds");
        if (seconds != null && isActive()) {
            deadline = context().at(startTime + Times.seconds(seconds), this::exceedDeadline);
        }
    }

    private void exceedDeadline() {
        if (isActive() && !waitsForPull(this::exceedDeadline)) {
            // The real kubelet records this one as Normal.
            normal(StopReason.DEADLINE.reason(), StopReason.DEADLINE::message);
            stop(pod.spec().gracePeriodSeconds(), StopReason.DEADLINE);
        }
    }

    private void resume() {
        pause = null;
        if (stage == Stage.CREATING) {
            wait = Sandbox.create(this, wait);
            if (wait != null || Containers.mayPull(containers)) {
                report();
            }
            stage = wait == null ? Stage.RUNNING : stage;
        }
        containerChanged();
    }

    /** What holds the pod, or one of its containers, may be gone, and is looked at in the next try. Any actor may call it. */
    void wake() {
        context().after(0, () -> {
            if (stage == Stage.CREATING && pause == null && wait != null) {
                pause = context().at(wait.nextTry(context()), this::resume);
            } else if (stage == Stage.RUNNING) {
                Arrays.stream(containers).forEach(container -> container.creation.retrySoon());
            }
        });
    }

    boolean waitsForAddress() {
        return stage == Stage.CREATING && wait != null && wait.obstacle() == Sandbox.Obstacle.ADDRESS;
    }

    /** Returns whether an image is being pulled, and if so runs the action when that is over. */
    private boolean waitsForPull(Runnable action) {
        if (!Containers.arePulling(containers)) {
            return false;
        }
        long cause = context().cause();
        afterPull = new ArrayList<>(afterPull);
        afterPull.add(() -> context().because(cause, action));
        return true;
    }

    void containerChanged() {
        if (stage == Stage.STOPPING) {
            stopNext();
            reportUnlessEnded();
        } else if (stage == Stage.RUNNING && kubelet.isBusy()) {
            kubelet.whenFree(this::containerChanged);
        } else if (stage == Stage.RUNNING && !Containers.arePulling(containers)) {
            sync();
        }
    }

    /** What a sync has started is reported only when its last pull is over. */
    private void sync() {
        if (resize != null) {
            resize.beforeSync();
        }
        boolean started = proceed();
        boolean pulling = Containers.arePulling(containers);
        if (Containers.areOver(containers)) {
            stop(pod.spec().gracePeriodSeconds(), StopReason.PLAIN);
        }
        if (!pulling || !started) {
            reportUnlessEnded();
        }
        if (!pulling) {
            runAfterPull();
        }
    }

    private void runAfterPull() {
        List<Runnable> waiting = afterPull;
        afterPull = List.of();
        waiting.forEach(Runnable::run);
    }

    /** A pod that has ended gets a final status of its own. */
    private void reportUnlessEnded() {
        if (stage != Stage.ENDED) {
            report();
        }
    }

    /** Starts the containers whose turn it is, and tells whether there were any. */
    private boolean proceed() {
        boolean any = false;
        for (ContainerRun container : containers) {
            Role role = container.spec.role();
            if (pause != null && !container.hasStarted()) {
                break;
            }
            initialized |= role == Role.MAIN;
            reinitializing &= !initialized;
            boolean started = container.proceed();
            any |= started;
            if (started && role == Role.SIDECAR && !initialized) {
                pause = context().after(context().draw(Latencies.CONTAINER_POLL), this::resume);
            }
            if (container.isInPostStart()
                    || container.creation.isPulling()
                    || (!initialized && !container.hasInitialized())) {
                break;
            }
        }
        return any;
    }

    /** Runs the action when all containers have stopped, and the last status is on its way. */
    void afterEnd(Runnable action) {
        if (stage == Stage.ENDED) {
            action.run();
        } else {
            afterEnd = new ArrayList<>(afterEnd);
            afterEnd.add(action);
        }
    }

    /** Begins to stop the pod. A later call does not shorten the grace period. */
    void stop(long graceSeconds, StopReason why) {
        if (!isActive()) {
            stopReason = stage == Stage.STOPPING && stopReason.equals(StopReason.PLAIN) ? why : stopReason;
            return;
        }
        if (waitsForPull(() -> stop(graceSeconds, why))) {
            return;
        }
        stage = Stage.STOPPING;
        stopReason = why;
        killTime = context().now() + Times.seconds(graceSeconds);
        cancel(pause);
        cancel(deadline);
        for (ContainerRun container : containers) {
            container.cancelRestart();
        }
        stopNext();
        if (why.alwaysFails()) {
            reportUnlessEnded();
        }
        share();
    }

    private void stopNext() {
        if (!Containers.stopNext(containers, killTime)) {
            end();
        }
    }

    private void end() {
        stage = Stage.ENDED;
        for (ContainerRun container : containers) {
            if (initialized) {
                container.neverRan();
            }
        }
        if (stopReason.equals(StopReason.SHUTDOWN)) {
            note(() -> "its containers have exited for the node's shutdown");
        } else if (!stopReason.disruption().isEmpty()) {
            String how = stopReason.reason().equals("Evicted") ? "evicted" : "preempted";
            note(() -> "the " + how + " pod's containers have exited");
        }
        kubelet.ended(this);
        report();
        afterEnd.forEach(Runnable::run);
    }

    /** Its machine has restarted, so its containers and its sandbox are gone. */
    void loseSandbox() {
        boolean runsAgain = Containers.lose(containers, RestartRules.mayRestartAny(pod.spec(), context()));
        if (stage == Stage.RUNNING && !runsAgain) {
            stop(0, StopReason.PLAIN);
        } else if (stage == Stage.RUNNING) {
            normal("SandboxChanged", () -> "Pod sandbox changed, it will be killed and re-created.");
            if (!pod.spec().initContainers().isEmpty()) {
                reinitializing |= initialized;
                initialized = false;
            }
            Arrays.stream(containers).forEach(ContainerRun::initializeAgain);
            stage = Stage.CREATING;
            cancel(pause);
            pause = context().after(context().draw(Latencies.POD_STARTUP), this::resume);
            report();
        } else {
            containerChanged();
        }
    }

    /** The new kubelet knows of no pull, back-off or result of a probe. */
    void kubeletRestarted() {
        Arrays.stream(containers).forEach(ContainerRun::kubeletRestarted);
        if (stage == Stage.CREATING && wait != null) {
            cancel(pause);
            wait = null;
            pause = context().after(0, this::resume);
        }
        runAfterPull();
    }

    /** Takes a share of any load while the pod is Ready and reachable, and gives it up otherwise. */
    void share() {
        boolean serving = stage == Stage.RUNNING && kubelet.isLive() && isReady();
        for (ContainerRun container : containers) {
            container.setServing(serving);
        }
    }

    private boolean containersReady() {
        return Containers.areReady(containers) && !stopReason.alwaysFails();
    }

    private boolean isReady() {
        if (!containersReady()) {
            return false;
        }
        if (StatusUpdate.unmetReadinessGates(pod).isEmpty()) {
            return true;
        }
        KubeletGaps.inReadinessGates(pod, kubelet.shared().server, context());
        return false;
    }

    private Phase phase() {
        boolean ended = stage == Stage.ENDED;
        if (reinitializing && !ended) {
            return Phase.PENDING;
        }
        return ended && stopReason.alwaysFails() ? Phase.FAILED : Containers.phase(containers, ended);
    }

    void report() {
        share();
        List<ContainerStatus> statuses = Containers.statuses(containers);
        int init = pod.spec().initContainers().size();
        boolean hasSandbox = hasSandbox();
        StatusUpdate report = new StatusUpdate(
                context().now(),
                startTime,
                phase(),
                stopReason,
                hasSandbox,
                initialized || reinitializing ? List.of() : Containers.incomplete(containers),
                containersReady(),
                init == 0 ? List.of() : statuses.subList(0, init),
                init == 0 ? statuses : statuses.subList(init, containers.length),
                status.addresses(pod, hasSandbox));
        status.write(
                resize == null ? report : resize.onto(report),
                stage == Stage.ENDED && !isStatic && pod.isTerminating());
    }

    void note(Supplier<String> message) {
        context().note(pod.key(), message);
    }

    void normal(String reason, Supplier<String> message) {
        kubelet.events().normal(pod.key(), reason, message);
    }

    void warning(String reason, Supplier<String> message) {
        kubelet.events().warning(pod.key(), reason, message);
    }

    private static void cancel(@Nullable Timer timer) {
        if (timer != null) {
            timer.cancel();
        }
    }

    private ActorContext context() {
        return kubelet.context();
    }
}
