package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.kubelet.Admission.Refusal;
import io.towtank.core.kubelet.Admission.Shortage;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One node's kubelet: it watches the pods that are bound there, admits them one at a time, and gives each a worker. */
final class Kubelet {
    private static final Comparator<Pod> OLDEST_FIRST =
            Comparator.comparingLong(pod -> pod.meta().creationTime());

    private final Machine machine;
    private final ActorContext context;
    private final View<Pod> pods;
    private final EventRecorder events;
    private final ApiClient statusApi;
    private final NodeUsage usage = new NodeUsage(this);
    /** The pods that count in admission, by uid. */
    private final Map<String, PodWorker> admitted = new LinkedHashMap<>();
    /** Those and the force-deleted ones, until their containers have stopped. */
    private final List<PodWorker> workers = new ArrayList<>(0);

    private final ArrayDeque<Runnable> backlog = new ArrayDeque<>(0);
    private List<Pod> arrivals = new ArrayList<>(0);
    private Resources requested = Resources.NONE;
    private @Nullable Set<PodResize> deferredResizes;
    private @Nullable StaticPods staticPods;
    private @Nullable NodeImages images;

    private @Nullable Fields hostAddresses;

    private boolean busy;

    Kubelet(Machine machine, ActorContext context) {
        this.machine = machine;
        this.context = context;
        this.pods = context.podsOn(machine.name());
        this.events = context.events("kubelet");
        this.statusApi = context.connect(Latencies.POD_STATUS);
    }

    void start() {
        usage.resourcesChanged();
        pods.onChange(this::changed);
    }

    private void changed(@Nullable Pod before, @Nullable Pod after) {
        Pod pod = after != null ? after : before;
        if (pod == null) {
            return;
        }
        if (pod.isMirror()) {
            staticPods().mirrorChanged(before, after);
            return;
        }
        if (before == null) {
            arrived(pod);
        }
        PodWorker worker = admitted.get(pod.uid());
        if (after == null) {
            if (worker != null) {
                whenFree(() -> {
                    worker.status().setTarget(null);
                    release(worker);
                    worker.stop(0, StopReason.PLAIN);
                });
            }
            return;
        }
        if (worker != null && before != null) {
            worker.update(after);
        }
        if (after.isTerminating() && (before == null || !before.isTerminating())) {
            whenFree(() -> terminate(after));
        } else if (after.isFinished() && worker != null) {
            // Another actor has marked the pod as finished.
            whenFree(() -> worker.stop(after.spec().gracePeriodSeconds(), StopReason.PLAIN));
        }
    }

    private void arrived(Pod pod) {
        if (pod.isFinished()) {
            return;
        }
        if (pod.phase() == Phase.RUNNING || !pod.status().containers().isEmpty()) {
            take(pod, false).adopt(pod);
            return;
        }
        arrivals.add(pod);
        if (arrivals.size() == 1) {
            context.after(0, this::admitArrivals);
        }
    }

    private void admitArrivals() {
        List<Pod> batch = arrivals;
        arrivals = new ArrayList<>(1);
        batch.sort(OLDEST_FIRST);
        for (Pod seen : batch) {
            context.setCause(seen.meta().version());
            whenFree(() -> {
                if (stillWanted(seen) != null) {
                    admit(seen, false, Runnable::run, () -> {
                        Pod latest = stillWanted(seen);
                        if (latest != null) {
                            take(latest, false).start();
                        }
                    });
                }
            });
        }
    }

    private @Nullable Pod stillWanted(Pod seen) {
        Pod latest = pods.get(seen.key());
        return latest != null && latest.uid().equals(seen.uid()) && latest.isActive() ? latest : null;
    }

    private void terminate(Pod pod) {
        PodWorker worker = admitted.get(pod.uid());
        if (worker != null) {
            worker.stop(pod.meta().deletionGraceSeconds(), StopReason.PLAIN);
        } else if (!pod.isFinished() || pod.meta().deletionGraceSeconds() > 0) {
            statusApi
                    .call(server -> StatusWriter.write(
                            server,
                            pod,
                            now -> now.isFinished()
                                    ? now
                                    : now.withStatus(now.status().withPhase(Phase.FAILED)),
                            true))
                    .then(reply -> StatusWriter.retryRemoval(this, pod, reply));
        }
    }

    /**
     * Refuses the pod, or makes room for it and runs {@code accept}.
     *
     * @param beforePreempting is handed the preemption, if one is needed, to run when it sees fit
     */
    void admit(Pod pod, boolean isStatic, Consumer<Runnable> beforePreempting, Runnable accept) {
        PodSpec spec = pod.spec();
        boolean critical = Admission.isCritical(pod, isStatic);
        List<Shortage> shortages = Admission.shortages(spec.requests(), requested, machine.node());
        Refusal refusal = critical ? null : Admission.underPressure(spec, machine.pressures());
        if (refusal == null) {
            refusal = PodAllowlist.refusal(pod, machine.node(), config());
        }
        if (refusal == null) {
            refusal = critical || shortages.isEmpty()
                    ? Admission.mismatch(pod, isStatic, machine.node(), admitted.values())
                    : shortages.get(0).refusal();
        }
        if (refusal == null && machine.isShuttingDown()) {
            refusal = Admission.SHUTTING_DOWN;
        }
        if (refusal == null && shortages.isEmpty()) {
            accept.run();
            return;
        }
        if (refusal == null) {
            CriticalPodPreemption preemption = new CriticalPodPreemption(pod, shortages, admitted.values());
            refusal = preemption.refusalWithoutVictims();
            if (refusal == null) {
                busy = true;
                Iterator<PodWorker> victims =
                        preemption.victims(context.random()).iterator();
                beforePreempting.accept(() -> preempt(victims, pod.key(), accept));
                return;
            }
        }
        refuse(pod, isStatic, refusal);
    }

    /** Victims stop one after another, and all other work for pods waits. */
    private void preempt(Iterator<PodWorker> victims, Key<Pod> critical, Runnable accept) {
        if (victims.hasNext()) {
            PodWorker victim = victims.next();
            context.note(
                    victim.pod().key(), () -> "the kubelet stops it to make room for the critical pod " + critical);
            victim.warning(StopReason.PREEMPTED.reason(), StopReason.PREEMPTED::message);
            victim.stop(victim.pod().spec().gracePeriodSeconds(), StopReason.PREEMPTED);
            victim.afterEnd(() -> preempt(victims, critical, accept));
            return;
        }
        accept.run();
        busy = false;
        while (!busy && !backlog.isEmpty()) {
            backlog.removeFirst().run();
        }
    }

    private void refuse(Pod pod, boolean isStatic, Refusal refusal) {
        if (staticPods != null && !isStatic && refusal.reason().startsWith("OutOf")) {
            staticPods.explainRefusal(pod);
        }
        events.warning(pod.key(), refusal.reason(), refusal::message);
        if (!isStatic) {
            long now = context.now();
            statusApi.patch(
                    pod,
                    shown -> shown.withStatus(shown.status()
                            .withPhase(Phase.FAILED)
                            .withReason(refusal.reason(), refusal.statusMessage())
                            .withStartTime(now)));
        }
    }

    /** Counts the pod from now on, and gives it a worker that has yet to start. */
    PodWorker take(Pod pod, boolean isStatic) {
        PodWorker worker = new PodWorker(this, pod, isStatic);
        admitted.put(pod.uid(), worker);
        workers.add(worker);
        shared().volumes.add(worker);
        requested = requested.plus(worker.requests);
        return worker;
    }

    void ended(PodWorker worker) {
        release(worker);
        workers.remove(worker);
        usage.ended(worker);
        shared().configs.forget(worker);
        if (images != null) {
            images.forget(worker);
        }
        for (int i = 0; i < workers.size(); i++) {
            if (workers.get(i).waitsForAddress()) {
                workers.get(i).wake();
            }
        }
        shared().volumes.release(worker);
    }

    private void release(PodWorker worker) {
        if (admitted.remove(worker.pod().uid(), worker)) {
            requested = requested.minus(worker.requests);
            retryResizes();
        }
    }

    boolean isAdmitted(PodWorker worker) {
        return worker.equals(admitted.get(worker.pod().uid()));
    }

    Resources requestedBeside(PodWorker worker) {
        return requested.minus(worker.requests);
    }

    void reallocate(PodWorker worker, Resources requests) {
        if (!requests.equals(worker.requests)) {
            requested = requestedBeside(worker).plus(requests);
            worker.requests = requests;
            retryResizes();
        }
    }

    /** The resizes that wait for room, oldest first. */
    Set<PodResize> deferredResizes() {
        if (deferredResizes == null) {
            deferredResizes = new LinkedHashSet<>();
        }
        return deferredResizes;
    }

    void retryResizes() {
        if (deferredResizes != null) {
            whenFree(() -> deferredResizes().stream()
                    .sorted(PodResize.URGENT_FIRST)
                    .toList()
                    .forEach(PodResize::allocate));
        }
    }

    boolean isBusy() {
        return busy;
    }

    /** Runs the work now, or when the preemption that is under way is over. */
    void whenFree(Runnable work) {
        if (busy) {
            long cause = context.cause();
            backlog.addLast(() -> context.because(cause, work));
        } else {
            work.run();
        }
    }

    NodeUsage usage() {
        return usage;
    }

    /** Resumes after a silence, in which the node controller may have marked its pods unready. */
    void returned() {
        workers.forEach(PodWorker::share);
        usage.replan();
    }

    /** Begins as a new process, and after a reboot without any container. What it missed is delivered after this. */
    void restart(boolean rebooted) {
        if (images != null) {
            images.abortPulls();
        }
        List.copyOf(workers).forEach(PodWorker::kubeletRestarted);
        if (rebooted) {
            String name = machine.name();
            long bootId = context.random().nextLong();
            events.warning(
                    node().key(),
                    "Rebooted",
                    () -> "Node " + name + " has been rebooted, boot id: " + Long.toHexString(bootId));
            List.copyOf(workers).forEach(PodWorker::loseSandbox);
        }
        Readmission.run(admitted.values(), node());
        List.copyOf(workers).forEach(PodWorker::containerChanged);
    }

    NodeImages images() {
        if (images == null) {
            images = new NodeImages(this);
        }
        return images;
    }

    boolean isPullQueueFull() {
        return images != null && images.isBusy();
    }

    @Nullable
    PodWorker workerOf(Pod pod) {
        return pod.isMirror() ? staticPods().workerOf(pod.key()) : admitted.get(pod.uid());
    }

    StaticPods staticPods() {
        if (staticPods == null) {
            staticPods = new StaticPods(this);
        }
        return staticPods;
    }

    Fields hostAddresses() {
        if (hostAddresses == null) {
            hostAddresses = NodeStatus.hostAddresses(machine.node());
        }
        return hostAddresses;
    }

    List<PodWorker> workers() {
        return workers;
    }

    boolean isLive() {
        return machine.silentSince() == Times.NEVER;
    }

    Machine machine() {
        return machine;
    }

    KubeletEnvironment shared() {
        return machine.shared();
    }

    Node node() {
        return machine.node();
    }

    KubeletConfig config() {
        return machine.config();
    }

    ActorContext context() {
        return context;
    }

    EventRecorder events() {
        return events;
    }

    ApiClient statusApi() {
        return statusApi;
    }
}
