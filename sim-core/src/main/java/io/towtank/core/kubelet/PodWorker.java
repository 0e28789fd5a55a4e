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
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The life of one admitted pod: its containers start in order, restart by its policy, and stop gracefully. */
final class PodWorker {
    /** However short the grace period, a container gets this long after SIGTERM. */
    static final long LEAST_GRACE = 2 * Times.SECOND;

    /** A start that is quicker is reported once, as Running, without a write for ContainerCreating before it. */
    private static final long SLOW_START = 5 * Times.SECOND;

    private enum Stage {
        CREATING,
        RUNNING,
        STOPPING,
        ENDED
    }

    final ContainerRun[] containers;
    /** As it was admitted. */
    final Resources requests;

    final boolean isStatic;
    private final Kubelet kubelet;
    private final StatusWriter status;
    private Pod pod;
    private Stage stage = Stage.CREATING;
    private StopReason stopReason = StopReason.PLAIN;
    private long startTime;
    private long killTime;
    private boolean initialized;
    private @Nullable Timer pause;
    private @Nullable Timer deadline;
    private List<Runnable> afterEnd = List.of();

    PodWorker(Kubelet kubelet, Pod pod, boolean isStatic) {
        this.kubelet = kubelet;
        this.pod = pod;
        this.isStatic = isStatic;
        this.requests = pod.spec().requests();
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

    void start() {
        KubeletGaps.inAdmission(pod, kubelet);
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
        startTime =
                given.status().startTime() == Times.NEVER ? now : given.status().startTime();
        Condition ready = given.status().conditions().get(Condition.READY);
        stage = Stage.RUNNING;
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
        pod = newer;
        if (!older.specFields().equals(newer.specFields())
                || !older.labels().equals(newer.labels())
                || !older.meta().annotations().equals(newer.meta().annotations())) {
            follow();
        }
        seeStatus(newer);
    }

    /** Corrects the Ready condition if another actor has changed it, or has satisfied a readiness gate. */
    void seeStatus(Pod shown) {
        if (status.see(shown) && stage == Stage.RUNNING && shown.isReady() != isReady()) {
            report();
        }
    }

    void follow() {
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
        if (seconds != null && stage.compareTo(Stage.STOPPING) < 0) {
            deadline = context().at(startTime + Times.seconds(seconds), () -> {
                // The real kubelet records this one as Normal.
                normal(StopReason.DEADLINE.reason(), StopReason.DEADLINE::message);
                stop(pod.spec().gracePeriodSeconds(), StopReason.DEADLINE);
            });
        }
    }

    private void resume() {
        pause = null;
        if (stage == Stage.CREATING && kubelet.config().requiresConfig) {
            String problem = kubelet.shared().configs.missingVolume(this);
            if (problem != null) {
                warning("FailedMount", () -> problem);
                report();
                return;
            }
        }
        if (stage == Stage.CREATING) {
            for (VolumeGate gate : kubelet.shared().volumeGates) {
                if (gate.holds(this)) {
                    report();
                    return;
                }
            }
            KubeletGaps.inVolumes(pod, kubelet.shared().server, context());
        }
        stage = Stage.RUNNING;
        containerChanged();
    }

    /** Asks the {@link VolumeGate}s again, if they hold the pod. Any actor may call it. */
    void wake() {
        context().after(0, () -> {
            if (stage == Stage.CREATING && pause == null) {
                resume();
            }
        });
    }

    @Nullable
    String missingConfig(Container container) {
        return kubelet.config().requiresConfig ? kubelet.shared().configs.missingVariable(this, container) : null;
    }

    void retryConfig() {
        for (ContainerRun container : containers) {
            container.retryConfig();
        }
        if (pause == null && stage.compareTo(Stage.STOPPING) < 0) {
            resume();
        }
    }

    void containerChanged() {
        if (stage == Stage.STOPPING) {
            stopNext();
            reportUnlessEnded();
        } else if (stage == Stage.RUNNING && kubelet.isBusy()) {
            kubelet.whenFree(this::containerChanged);
        } else if (stage == Stage.RUNNING) {
            proceed();
            if (Containers.areOver(containers)) {
                stop(pod.spec().gracePeriodSeconds(), StopReason.PLAIN);
            }
            reportUnlessEnded();
        }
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
            boolean started = container.proceed();
            any |= started;
            if (started && role == Role.SIDECAR && !initialized) {
                pause = context().after(context().draw(Latencies.CONTAINER_POLL), this::resume);
            }
            if (container.isInPostStart() || (!initialized && !container.hasInitialized())) {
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
        if (stage.compareTo(Stage.STOPPING) >= 0) {
            stopReason = stage == Stage.STOPPING && stopReason.equals(StopReason.PLAIN) ? why : stopReason;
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

    /** The main containers stop together; then the sidecars, one by one from the last. */
    private void stopNext() {
        ContainerRun lastSidecar = null;
        boolean waits = false;
        for (ContainerRun container : containers) {
            if (container.isRunning() && container.spec.role() == Role.SIDECAR) {
                lastSidecar = container;
            } else if (container.isRunning()) {
                container.signal(killTime);
                waits = true;
            }
        }
        if (!waits && lastSidecar != null) {
            lastSidecar.signal(killTime);
        } else if (!waits) {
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
        if (!stopReason.disruption().isEmpty()) {
            String how = stopReason.reason().equals("Evicted") ? "evicted" : "preempted";
            context().note(pod.key(), () -> "the " + how + " pod's containers have exited");
        }
        kubelet.ended(this);
        report();
        afterEnd.forEach(Runnable::run);
    }

    void loseContainers() {
        if (stage == Stage.RUNNING) {
            KubeletGaps.inRestart(pod, containers, context());
        }
        for (ContainerRun container : containers) {
            container.lose();
        }
        containerChanged();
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
        return ended && stopReason.alwaysFails() ? Phase.FAILED : Containers.phase(containers, ended);
    }

    void report() {
        share();
        ContainerStatus[] all = new ContainerStatus[containers.length];
        for (int i = 0; i < all.length; i++) {
            all[i] = containers[i].status();
        }
        List<ContainerStatus> statuses = List.of(all);
        int init = pod.spec().initContainers().size();
        boolean hasSandbox = stage == Stage.RUNNING || stage == Stage.STOPPING;
        StatusUpdate report = new StatusUpdate(
                context().now(),
                startTime,
                phase(),
                stopReason,
                hasSandbox,
                initialized ? List.of() : Containers.incomplete(containers),
                containersReady(),
                init == 0 ? List.of() : statuses.subList(0, init),
                init == 0 ? statuses : statuses.subList(init, all.length),
                status.addresses(pod, hasSandbox));
        status.write(report, stage == Stage.ENDED && !isStatic && pod.isTerminating());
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
