package io.towtank.core.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.Beat;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The pods that wait for an attempt: active, backing off, or parked until something may help them. */
final class SchedulingQueue {
    private static final long FLUSH_PERIOD = 30 * Times.SECOND;
    private static final long LONGEST_PARKED = 5 * Times.MINUTE;

    private final ActorContext context;
    private final Cluster cluster;
    private final Backoff backoff;
    private final Runnable onWork;
    private final UnschedulablePods unschedulable;
    private final Set<PendingPod> parkedInOrder = new LinkedHashSet<>();
    private final Beat flush;
    private final Alarm errorsDue;
    private final PriorityQueue<Ticket> active;
    private final PriorityQueue<Ticket> backingOff;
    private final PriorityQueue<Ticket> afterError;
    private long sequence;

    /** A place in one of the heaps. It is void, and dropped when it comes up, once its pod holds another or none. */
    static final class Ticket {
        private final PendingPod pending;
        private final QueuedPod queued;
        private final long sequence;
        private final long backoffEnd;
        private PriorityQueue<Ticket> heap;

        private Ticket(PendingPod pending, PriorityQueue<Ticket> heap) {
            this.pending = pending;
            this.queued = new QueuedPod(pending.pod, pending.pod.spec().priority(), pending.queuedAt, pending.attempts);
            this.sequence = pending.sequence;
            this.backoffEnd = pending.backoffEnd;
            this.heap = heap;
        }
    }

    SchedulingQueue(PluginHost host, QueueSortPlugin sort, Backoff backoff, Runnable onWork) {
        this.context = host.context();
        this.cluster = host.cluster();
        this.backoff = backoff;
        this.onWork = onWork;
        unschedulable = new UnschedulablePods(host);
        flush = new Beat(context, context.now() + FLUSH_PERIOD, FLUSH_PERIOD, this::flushParked);
        errorsDue = new Alarm(context, this::flushErrors);
        Comparator<Ticket> order = (a, b) -> {
            int sorted = sort.compare(a.queued, b.queued);
            return sorted != 0 ? sorted : Long.compare(a.sequence, b.sequence);
        };
        Comparator<Ticket> byBackoff =
                (a, b) -> a.backoffEnd == b.backoffEnd ? order.compare(a, b) : Long.compare(a.backoffEnd, b.backoffEnd);
        active = new PriorityQueue<>(order);
        backingOff = new PriorityQueue<>(byBackoff);
        afterError = new PriorityQueue<>(byBackoff);
    }

    void add(PendingPod pending) {
        stamp(pending);
        enqueue(pending, active);
    }

    void remove(PendingPod pending) {
        pending.ticket = null;
        if (pending.group != null) {
            unschedulable.remove(pending);
            parkedInOrder.remove(pending);
            cancelTimeHint(pending);
        }
    }

    boolean hasWork() {
        return head(active) != null || head(backingOff) != null;
    }

    /** The next pod to try. An idle scheduler does not wait for a rejected pod's back-off. */
    @Nullable
    PendingPod pop() {
        promote(backingOff);
        PriorityQueue<Ticket> heap = head(active) != null ? active : backingOff;
        Ticket ticket = heap.poll();
        if (ticket == null) {
            return null;
        }
        ticket.pending.ticket = null;
        ticket.pending.attempts++;
        return ticket.pending;
    }

    /** Takes back a pod that those plugins rejected; or, without any, one whose attempt ended in an error. */
    void failed(PendingPod pending, List<PluginInstance> rejectors) {
        stamp(pending);
        pending.rejectors = rejectors;
        pending.errorsInARow = rejectors.isEmpty() ? pending.errorsInARow + 1 : 0;
        int failures = rejectors.isEmpty() ? pending.errorsInARow : ++pending.rejections;
        pending.backoffEnd = Times.truncate(context.now() + backoff.after(failures)) + Times.SECOND;
        if (rejectors.isEmpty()) {
            enqueue(pending, afterError);
        } else if (pending.helped) {
            enqueue(pending, backingOff);
        } else {
            park(pending, rejectors);
        }
        pending.helped = false;
    }

    /** Listens for a pod whose attempt goes on, so that it misses nothing if those plugins reject it in the end. */
    void watchFor(PendingPod pending, List<PluginInstance> plugins) {
        unschedulable.add(pending, plugins);
    }

    /** Takes the pod's new version. */
    void update(PendingPod pending, Pod pod) {
        Pod before = pending.pod;
        pending.pod = pod;
        UnschedulablePods.Group group = pending.group;
        Ticket ticket = pending.ticket;
        if (group != null && (pending.gated || isHelped(group.plugins(), before, pod))) {
            wake(pending);
        } else if ((group != null || ticket != null) && !PodSignature.of(before).equals(PodSignature.of(pod))) {
            if (group != null) {
                unschedulable.remove(pending);
                unschedulable.add(pending, group.plugins());
            } else if (ticket != null) {
                issue(pending, ticket.heap);
            }
        }
        awaitTimeHint(pending);
    }

    private static boolean isHelped(List<PluginInstance> plugins, Pod before, Pod after) {
        for (PluginInstance plugin : plugins) {
            if (plugin.isHelpedByOwnChange(before, after)) {
                return true;
            }
        }
        return false;
    }

    /** Wakes those of the pods that a change may help which also meet the condition. */
    <T extends ApiObject> void changed(Kind<T> kind, @Nullable T before, @Nullable T after, Predicate<Pod> among) {
        List<PendingPod> helped = unschedulable.helpedBy(kind, before, after);
        for (int i = 0; i < helped.size(); i++) {
            if (among.test(helped.get(i).pod)) {
                wake(helped.get(i));
            }
        }
    }

    /** Makes a pod active, whatever its back-off. */
    void activate(PendingPod pending) {
        if (pending.binding == null && (pending.group != null || pending.ticket != null)) {
            remove(pending);
            enqueue(pending, active);
        }
    }

    /** Sets the alarm for the pods that back off after an error. Without nodes their attempts only repeat themselves. */
    void awaitErrors() {
        Ticket first = head(afterError);
        if (first == null) {
            errorsDue.cancel();
        } else {
            errorsDue.ringBy(first.backoffEnd, cluster.size() == 0 ? Urgency.IDLE : Urgency.WORK);
        }
    }

    private void stamp(PendingPod pending) {
        pending.queuedAt = context.now();
        pending.sequence = sequence++;
    }

    private void wake(PendingPod pending) {
        remove(pending);
        if (pending.binding != null) {
            pending.helped = true;
        } else {
            enqueue(pending, pending.backoffEnd > context.now() ? backingOff : active);
        }
    }

    private void enqueue(PendingPod pending, PriorityQueue<Ticket> heap) {
        pending.cause = context.cause();
        for (Profile.Slot<PreEnqueuePlugin> gate : pending.profile.preEnqueue) {
            if (!gate.plugin().admits(pending.pod)) {
                Set<PluginInstance> awaited = new LinkedHashSet<>(pending.rejectors);
                awaited.add(gate.instance());
                pending.gated = true;
                park(pending, List.copyOf(awaited));
                return;
            }
        }
        pending.gated = false;
        issue(pending, heap);
        if (heap == afterError) {
            awaitErrors();
        } else {
            onWork.run();
        }
    }

    private static void issue(PendingPod pending, PriorityQueue<Ticket> heap) {
        Ticket ticket = new Ticket(pending, heap);
        pending.ticket = ticket;
        heap.add(ticket);
    }

    private void park(PendingPod pending, List<PluginInstance> plugins) {
        unschedulable.add(pending, plugins);
        if (pending.attempts > 0) {
            pending.parkedAt = context.now();
            parkedInOrder.add(pending);
            flush.wakeAt(pending.parkedAt + LONGEST_PARKED + 1, Urgency.IDLE);
            awaitTimeHint(pending);
        }
    }

    /** Sets a timer for the first round of time-based hints that would wake the pod, if it is parked. */
    private void awaitTimeHint(PendingPod pending) {
        cancelTimeHint(pending);
        if (pending.group == null || pending.binding != null) {
            return;
        }
        long due = Long.MAX_VALUE;
        for (PluginInstance plugin : pending.group.plugins()) {
            due = Math.min(due, plugin.helpedByTime(pending.pod, pending.queuedAt));
        }
        if (due != Long.MAX_VALUE) {
            pending.timeHint = context.at(flush.beatFrom(Math.max(due, context.now())), () -> wake(pending));
        }
    }

    private static void cancelTimeHint(PendingPod pending) {
        if (pending.timeHint != null) {
            pending.timeHint.cancel();
            pending.timeHint = null;
        }
    }

    private void flushParked() {
        while (!parkedInOrder.isEmpty()) {
            PendingPod oldest = parkedInOrder.iterator().next();
            if (context.now() - oldest.parkedAt <= LONGEST_PARKED) {
                flush.wakeAt(oldest.parkedAt + LONGEST_PARKED + 1, Urgency.IDLE);
                return;
            }
            context.setCause(oldest.cause);
            wake(oldest);
        }
    }

    private void flushErrors() {
        promote(afterError);
        awaitErrors();
        onWork.run();
    }

    /** Makes active those whose back-off has ended. */
    private void promote(PriorityQueue<Ticket> heap) {
        for (Ticket first = head(heap); first != null && first.backoffEnd <= context.now(); first = head(heap)) {
            first.heap = active;
            active.add(heap.remove());
        }
    }

    private static @Nullable Ticket head(PriorityQueue<Ticket> heap) {
        Ticket first = heap.peek();
        while (first != null && first.pending.ticket != first) {
            heap.remove();
            first = heap.peek();
        }
        return first;
    }
}
