package io.towtank.plugins.scheduler.coscheduling;

import io.towtank.core.api.View;
import io.towtank.core.model.Gangs;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Permit;
import io.towtank.core.scheduler.PermitPlugin;
import io.towtank.core.scheduler.Plugin;
import io.towtank.core.scheduler.PostFilterPlugin;
import io.towtank.core.scheduler.PostFilterResult;
import io.towtank.core.scheduler.QueueSortPlugin;
import io.towtank.core.scheduler.QueuedPod;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ReservePlugin;
import io.towtank.core.scheduler.WaitingPod;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Binds the pods of a PodGroup only once {@code minMember} of them hold room. */
public final class Coscheduling
        implements QueueSortPlugin, FilterPlugin, PostFilterPlugin, ReservePlugin, PermitPlugin {
    private static final int DEFAULT_WAIT_SECONDS = 60;

    private final Args args;
    private final Handle handle;
    private final View<Unstructured> groups;
    private final Map<Key<Unstructured>, Gang> gangs = new HashMap<>();
    private final Map<Key<Pod>, Long> firstQueuedAt = new HashMap<>();
    private final Retries retries;
    private boolean rejecting;

    /** Upstream's {@code CoschedulingArgs}. */
    public record Args(
            Optional<Integer> permitWaitingTimeSeconds,
            Optional<Integer> podGroupBackoffSeconds,
            Optional<Integer> podGroupRejectPercentage) {
        public Args {
            int percentage = podGroupRejectPercentage.orElse(0);
            if (permitWaitingTimeSeconds.orElse(0) < 0
                    || podGroupBackoffSeconds.orElse(0) < 0
                    || percentage < 0
                    || percentage > 100) {
                throw new IllegalArgumentException(
                        "permitWaitingTimeSeconds and podGroupBackoffSeconds must not be negative, and podGroupRejectPercentage must lie between 0 and 100");
            }
        }

        int waitSeconds() {
            return permitWaitingTimeSeconds.filter(seconds -> seconds != 0).orElse(DEFAULT_WAIT_SECONDS);
        }
    }

    private Coscheduling(Args args, Handle handle) {
        this.args = args;
        this.handle = handle;
        groups = handle.view(Gangs.KIND);
        retries = new Retries(handle);
        handle.view(Kind.POD).onChange((before, after) -> podChanged(unlessFinished(before), unlessFinished(after)));
    }

    public static Plugin create(Args args, Handle handle) {
        return new Coscheduling(args, handle);
    }

    private static @Nullable Pod unlessFinished(@Nullable Pod pod) {
        return pod == null || pod.isFinished() ? null : pod;
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (after != null && !after.isBound()) {
            firstQueuedAt.putIfAbsent(after.key(), now());
        } else if (before != null) {
            firstQueuedAt.remove(before.key());
        }
        Gang old = before == null ? null : gangOf(before);
        Key<Unstructured> key = after == null ? null : Gangs.of(after);
        if (after != null && key != null) {
            Gang gang = gangs.computeIfAbsent(key, Gang::new);
            gang.members.put(after.name(), after);
            gang.gatedMembers += after.spec().schedulingGates().isEmpty() ? 0 : 1;
            if (after.isBound()) {
                gang.assigned.add(after.name());
            }
        }
        if (before != null && old != null) {
            old.gatedMembers -= before.spec().schedulingGates().isEmpty() ? 0 : 1;
            if (!old.key.equals(key)) {
                leave(old, before);
            }
        }
    }

    private void leave(Gang gang, Pod pod) {
        gang.members.remove(pod.name());
        gang.assigned.remove(pod.name());
        if (gang.members.isEmpty()) {
            gangs.remove(gang.key);
            retries.forget(gang);
        }
    }

    private @Nullable Gang gangOf(Pod pod) {
        Key<Unstructured> key = Gangs.of(pod);
        return key == null ? null : gangs.get(key);
    }

    private @Nullable Unstructured groupOf(@Nullable Gang gang) {
        return gang == null ? null : groups.get(gang.key);
    }

    private static int minMember(Unstructured group) {
        return group.spec().integer("minMember", 0);
    }

    private long now() {
        return handle.context().now();
    }

    @Override
    public void hints(Hints hints) {
        hints.on(
                Kind.POD,
                (before, after) -> after != null && after.isBound() && (before == null || !before.isBound())
                        ? Hints.ALL
                        : Hints.NONE);
        hints.on(Gangs.KIND, (before, after) -> after == null ? Hints.NONE : Hints.ALL);
    }

    /** By priority, then by age, then by name. A gang's pods have its age, counted from its last failure if it had one. */
    @Override
    public int compare(QueuedPod first, QueuedPod second) {
        int order = Integer.compare(second.priority(), first.priority());
        order = order != 0 ? order : Long.compare(since(first), since(second));
        return order != 0 ? order : first.pod().key().compareTo(second.pod().key());
    }

    private long since(QueuedPod queued) {
        Gang gang = gangOf(queued.pod());
        if (gang != null && gang.failedAt != Times.NEVER) {
            return gang.failedAt;
        }
        Unstructured group = groupOf(gang);
        return group != null
                ? group.meta().creationTime()
                : firstQueuedAt.getOrDefault(queued.pod().key(), queued.queuedAt());
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        Gang gang = gangOf(pod);
        Unstructured group = groupOf(gang);
        String refusal = gang == null || group == null ? null : refusal(pod, gang, group);
        return refusal == null ? Filtering.skip() : Filtering.refuse(refusal);
    }

    private @Nullable String refusal(Pod pod, Gang gang, Unstructured group) {
        String parked = retries.whyParked(gang);
        if (gang.backedOffUntil > now()) {
            retries.awaitFlush(gang);
            return "podGroup " + gang + " failed recently";
        } else if (parked != null && pod.status().nominatedNodeName().isEmpty()) {
            return "podGroup " + gang + " failed recently: " + parked;
        } else if (gang.members.size() < minMember(group)) {
            return "pre-filter pod " + pod.name() + " cannot find enough sibling pods, current pods number: "
                    + gang.members.size() + ", minMember of group: " + minMember(group);
        } else if (gang.members.size() - gang.gatedMembers < minMember(group)) {
            return "pre-filter pod " + pod.name() + " cannot proceed due to gated pods in the same PodGroup";
        } else if (!group.spec().has("minResources") || gang.permittedUntil > now()) {
            return null;
        }
        String gap = gang.resourceGap(group.spec(), handle.cluster());
        if (gap == null) {
            gang.permittedUntil = now() + Times.seconds(args.waitSeconds());
        } else {
            retries.awaitFlush(gang);
        }
        return gap;
    }

    /** One pod that finds no node costs the others their room, unless the gang is nearly complete. */
    @Override
    public PostFilterResult postFilter(FailedAttempt attempt) {
        Gang gang = gangOf(attempt.pod());
        Unstructured group = groupOf(gang);
        if (gang == null || group == null) {
            return PostFilterResult.pass("can not find pod group");
        }
        long missing = (long) minMember(group) - gang.assigned.size();
        if (missing * 100
                <= (long) minMember(group) * args.podGroupRejectPercentage().orElse(10)) {
            return PostFilterResult.pass("");
        }
        List<WaitingPod> waiting = handle.waitingPods();
        boolean contended = waiting.removeIf(other -> !gang.includes(other.pod()));
        if (!waiting.isEmpty()) {
            String shortfall =
                    "only " + gang.assigned.size() + " of the " + minMember(group) + " pods that it needs found room";
            retries.roundFailed(gang, shortfall + " (" + attempt.reasons() + ")", contended);
            attempt.explain("its PodGroup " + gang + " is rejected, as " + shortfall);
            // Upstream's rejections take effect after this attempt, so that the room that they free wakes this pod too.
            handle.context().after(0, () -> reject(waiting, "optimistic rejection in PostFilter"));
        }
        if (gang.members.size() >= minMember(group) && gang.backedOffUntil <= now()) {
            gang.backedOffUntil =
                    now() + Times.seconds(args.podGroupBackoffSeconds().orElse(0));
        }
        markFailed(gang);
        return PostFilterResult.pass("PodGroup " + gang + " gets rejected due to Pod "
                + attempt.pod().name() + " is unschedulable even after PostFilter");
    }

    private void markFailed(Gang gang) {
        gang.permittedUntil = Times.NEVER;
        gang.failedAt = now();
    }

    private void reject(List<WaitingPod> pods, String reason) {
        rejecting = true;
        pods.forEach(pod -> pod.reject(reason));
        rejecting = false;
        if (handle.waitingPods().isEmpty()) {
            retries.roomReleased();
        }
    }

    private List<WaitingPod> waitingIn(Gang gang) {
        return handle.waitingPods().stream()
                .filter(other -> gang.includes(other.pod()))
                .toList();
    }

    @Override
    public @Nullable Rejection reserve(Pod pod, NodeInfo node) {
        return null;
    }

    @Override
    public void unreserve(Pod pod, String nodeName) {
        Gang gang = gangOf(pod);
        if (gang != null && groupOf(gang) != null) {
            gang.assigned.remove(pod.name());
            markFailed(gang);
            if (!rejecting) {
                reject(waitingIn(gang), "rejection in Unreserve");
            }
        }
    }

    @Override
    public Permit permit(Pod pod, NodeInfo node) {
        Gang gang = gangOf(pod);
        Unstructured group = groupOf(gang);
        if (gang == null || group == null) {
            return gang == null ? Permit.allow() : Permit.reject("PodGroup not found");
        }
        gang.assigned.add(pod.name());
        if (gang.assigned.size() >= minMember(group)) {
            gang.failedAt = Times.NEVER;
            retries.forget(gang);
            waitingIn(gang).forEach(WaitingPod::allow);
            return Permit.allow();
        }
        if (gang.assigned.size() == 1) {
            gang.members.values().forEach(handle::activate);
        }
        int seconds = group.spec().integer("scheduleTimeoutSeconds", args.waitSeconds());
        return Permit.waitAtMost(Duration.ofSeconds(seconds > 0 ? seconds : args.waitSeconds()));
    }
}
