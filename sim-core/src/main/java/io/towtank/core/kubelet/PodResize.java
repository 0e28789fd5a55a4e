package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Latencies;
import io.towtank.core.kubelet.Admission.Shortage;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The resizes of one pod. The kubelet first allocates what the spec asks for, and then applies it to the containers. The
 * worker's pod has the resources that are applied.
 */
final class PodResize {
    /** The order in which deferred resizes are tried. */
    static final Comparator<PodResize> URGENT_FIRST = Comparator.<PodResize>comparingInt(
                    resize -> resize.desired.priority())
            .thenComparing(resize -> resize.desired.qosClass())
            .reversed();

    private final PodWorker worker;
    private final Kubelet kubelet;
    private final ActorContext context;
    private final Alarm applying;
    private PodSpec desired;
    private PodSpec allocated;
    private @Nullable Condition pending;
    private @Nullable Condition inProgress;

    PodResize(PodWorker worker, PodSpec allocated) {
        this.worker = worker;
        this.kubelet = worker.kubelet();
        this.context = kubelet.context();
        this.applying = new Alarm(context, this::apply);
        this.desired = allocated;
        this.allocated = allocated;
    }

    /** Goes on with the resize that a dump's pod is in, if any. */
    static @Nullable PodResize adopt(PodWorker worker, Pod given) {
        PodSpec allocated = Resizes.allocated(given).spec();
        Conditions conditions = given.status().conditions();
        if (conditions.get(Resizes.PENDING) == null
                && conditions.get(Resizes.IN_PROGRESS) == null
                && Resizes.haveSameSize(given.spec(), allocated)
                && Resizes.haveSameSize(given.spec(), worker.pod().spec())) {
            return null;
        }
        PodResize resize = new PodResize(worker, allocated);
        resize.ask(given.spec());
        return resize;
    }

    /** Takes a new version of the pod, and returns it with the resources that are applied. */
    Pod see(Pod newer) {
        if (!Resizes.haveSameSize(desired, newer.spec())) {
            ask(newer.spec());
        }
        return Resizes.sized(newer, worker.pod().spec());
    }

    private void ask(PodSpec spec) {
        desired = spec;
        // A kubelet that starts takes over all its pods first.
        context.after(0, () -> kubelet.whenFree(this::allocate));
    }

    void allocate() {
        if (!worker.isActive()) {
            kubelet.deferredResizes().remove(this);
            return;
        }
        Condition refusal = Resizes.haveSameSize(desired, allocated) ? null : refusal();
        if (refusal == null || refusal.reason().equals(Resizes.INFEASIBLE)) {
            kubelet.deferredResizes().remove(this);
        } else {
            kubelet.deferredResizes().add(this);
        }
        if (refusal != null && (pending == null || !pending.reason().equals(refusal.reason()))) {
            worker.note(() -> "its resize is " + refusal.reason() + ": " + refusal.message());
        }
        pending = refusal;
        if (refusal == null) {
            allocated = desired;
        }
        if (inProgress == null && !Resizes.haveSameSize(allocated, worker.pod().spec())) {
            inProgress = Condition.of(Resizes.IN_PROGRESS, true, context.now());
        }
        if (inProgress != null) {
            applying.ringBy(context.now() + context.draw(Latencies.CONTAINER_POLL));
        }
        worker.report();
        kubelet.reallocate(worker, allocated.requests());
    }

    private @Nullable Condition refusal() {
        Resources wanted = desired.requests();
        Resources most = kubelet.node()
                .allocatable()
                .with(Resources.MEMORY, EvictionThresholds.ofMemory(kubelet.config(), kubelet.node()).unreserved);
        for (String name : List.of(Resources.MEMORY, Resources.CPU)) {
            if (wanted.get(name) > most.get(name)) {
                String message = "Node didn't have enough capacity: " + name + ", requested: " + wanted.get(name)
                        + ", capacity: " + most.get(name);
                return Condition.of(Resizes.PENDING, true, Resizes.INFEASIBLE, message, context.now());
            }
        }
        List<Shortage> shortages = Admission.shortages(wanted, kubelet.requestedBeside(worker), kubelet.node());
        return shortages.isEmpty()
                ? null
                : Condition.of(
                        Resizes.PENDING,
                        true,
                        "Deferred",
                        shortages.get(0).refusal().message(),
                        context.now());
    }

    /** A container has started or stopped, or its usage has left its course. */
    void usageChanged() {
        if (inProgress != null && !inProgress.reason().isEmpty()) {
            applying.ringBy(context.now());
        }
    }

    /** A container that was stopped for its resize starts with the new resources. */
    void beforeSync() {
        if (inProgress != null) {
            applyTo(IntStream.range(0, worker.containers.length)
                    .filter(i -> !worker.containers[i].isRunning())
                    .boxed()
                    .toList());
            if (Resizes.haveSameSize(allocated, worker.pod().spec())) {
                applying.ringBy(context.now() + context.draw(Latencies.CONTAINER_POLL));
            }
        }
    }

    private void apply() {
        Condition before = inProgress;
        if (before == null || !worker.isActive()) {
            return;
        }
        List<Integer> inPlace = new ArrayList<>();
        for (int i = 0; i < worker.containers.length; i++) {
            ContainerRun container = worker.containers[i];
            if (container.isRunning()
                    && needsRestart(container.spec, allocated.allContainers().get(i))) {
                container.restartWith(
                        "Container " + container.spec.name() + " resize requires restart",
                        allocated.gracePeriodSeconds());
            } else {
                inPlace.add(i);
            }
        }
        String error = memoryError(inPlace);
        if (error.isEmpty()) {
            applyTo(inPlace);
        } else if (before.reason().isEmpty()) {
            worker.note(() -> "its resize is not applied: " + error);
        }
        if (Resizes.haveSameSize(allocated, worker.pod().spec())) {
            inProgress = null;
            PodSpec done = allocated;
            worker.normal("ResizeCompleted", () -> completion(done));
        } else if (error.isEmpty() != before.reason().isEmpty()) {
            inProgress = Condition.of(Resizes.IN_PROGRESS, true, error.isEmpty() ? "" : "Error", error, before.since());
        }
        if (!Objects.equals(before, inProgress) || error.isEmpty()) {
            worker.report();
        }
    }

    private void applyTo(List<Integer> indexes) {
        worker.setResources(Resizes.withResources(
                worker.pod(),
                (container, i) -> Resizes.resourcesOf(
                        indexes.contains(i) ? allocated.allContainers().get(i) : container)));
    }

    private static boolean needsRestart(Container old, Container next) {
        for (Fields policy : next.fields().objects("resizePolicy")) {
            String name = policy.string("resourceName", "");
            if (policy.string("restartPolicy", "").equals("RestartContainer")
                    && (old.requests().get(name) != next.requests().get(name)
                            || old.limits().get(name) != next.limits().get(name))) {
                return true;
            }
        }
        return false;
    }

    /** Names the limits that would be below the usage, and tries again when the usage has fallen. */
    private String memoryError(List<Integer> indexes) {
        long now = context.now();
        List<ContainerPlan> plans = kubelet.shared().plans.of(Resizes.sized(worker.pod(), allocated));
        List<String> errors = new ArrayList<>(0);
        long fallen = now;
        for (int i : indexes) {
            Container next = allocated.allContainers().get(i);
            Demand demand = worker.containers[i].demand();
            long limit = next.limits().memory();
            if (demand != null && limit > 0 && limit != demand.spec().limits().memory()) {
                // A usage that nobody declared follows the request.
                Forecast memory = demand.following(next, plans.get(i), now).memory();
                if (memory.at(now) > limit) {
                    errors.add("attempting to set container \"" + next.name() + "\" memory limit (" + limit
                            + ") below current usage (" + memory.at(now) + ")");
                    fallen = Math.max(fallen, memory.firstMoment(now, used -> used <= limit));
                }
            }
        }
        applying.ringBy(errors.isEmpty() ? Times.FOREVER : fallen);
        return errors.isEmpty()
                ? ""
                : "cannot decrease memory limits: " + (errors.size() == 1 ? errors.get(0) : errors);
    }

    private static String completion(PodSpec spec) {
        List<Fields> containers = spec.containers().stream()
                .map(container -> Fields.of("name", container.name(), "resources", Resizes.resourcesOf(container)))
                .toList();
        return "Pod resize completed: " + Json.text(Fields.of("containers", containers));
    }

    /** Adds the resources and the conditions of this moment to a status. */
    UnaryOperator<Pod> onto(StatusUpdate update) {
        PodSpec nowAllocated = allocated;
        PodSpec nowApplied = worker.pod().spec();
        Condition nowPending = worker.isActive() ? pending : null;
        Condition nowInProgress = worker.isActive() ? inProgress : null;
        return old -> {
            if (old.isFinished()) {
                return old;
            }
            Pod pod = Resizes.reporting(update.apply(old), nowAllocated, nowApplied);
            Conditions conditions = pod.status().conditions();
            conditions = nowPending == null ? conditions.without(Resizes.PENDING) : conditions.with(nowPending);
            conditions =
                    nowInProgress == null ? conditions.without(Resizes.IN_PROGRESS) : conditions.with(nowInProgress);
            return pod.withStatus(pod.status().withConditions(conditions));
        };
    }
}
