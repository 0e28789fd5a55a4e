package io.towtank.core.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.Beat;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Holds the pods that wait for an attempt: in the active queue, in a backoff queue, or in the unschedulable pool. */
final class SchedulingQueue {
    private static final long FLUSH_PERIOD = 30 * Times.SECOND;
    private static final long MAX_IN_UNSCHEDULABLE = 5 * Times.MINUTE;

    private final ActorContext context;
    private final Cluster cluster;
    private final Backoff backoff;
    private final Runnable onWork;
    private final UnschedulablePods unschedulable;
    private final LinkedBag<PendingPod> unschedulableByAge = new LinkedBag<>();
    private final Beat flush;
    private final Alarm errorsDue;
    private final SortedQueue<Entry> activeQ;
    private final SortedQueue<Entry> backoffQ;
    private final SortedQueue<Entry> errorBackoffQ;
    private long sequence;

    /** An entry in a heap. Removal is lazy: an entry that its pod no longer points to is dropped at the head. */
    static final class Entry {
        private final PendingPod pending;
        private final QueuedPod queued;
        private final long sequence;
        private final long backoffEnd;
        private SortedQueue<Entry> heap;

        private Entry(PendingPod pending, SortedQueue<Entry> heap) {
            this.pending = pending;
            this.queued = new QueuedPod(pending.pod, pending.priority, pending.queuedAt, pending.attempts);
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
        flush = new Beat(context, context.now() + FLUSH_PERIOD, FLUSH_PERIOD, this::flushUnschedulable);
        errorsDue = new Alarm(context, this::flushErrors);
        Comparator<Entry> order = (a, b) -> {
            int sorted = sort.compare(a.queued, b.queued);
            return sorted != 0 ? sorted : Long.compare(a.sequence, b.sequence);
        };
        Comparator<Entry> byBackoff =
                (a, b) -> a.backoffEnd == b.backoffEnd ? order.compare(a, b) : Long.compare(a.backoffEnd, b.backoffEnd);
        activeQ = new SortedQueue<>(order);
        backoffQ = new SortedQueue<>(byBackoff);
        errorBackoffQ = new SortedQueue<>(byBackoff);
    }

    void add(PendingPod pending) {
        stamp(pending);
        enqueue(pending, activeQ);
    }

    void remove(PendingPod pending) {
        pending.queueEntry = null;
        if (pending.errorRetry != null) {
            pending.errorRetry.cancel();
            pending.errorRetry = null;
        }
        if (pending.group != null) {
            unschedulable.remove(pending);
            if (pending.byAge != null) {
                pending.byAge.remove();
                pending.byAge = null;
            }
            cancelTimeHint(pending);
        }
    }

    boolean hasWork() {
        return head(activeQ) != null || head(backoffQ) != null;
    }

    /** The next pod to try. An idle scheduler does not wait for a rejected pod's back-off. */
    @Nullable
    PendingPod pop() {
        flushBackoff(backoffQ);
        SortedQueue<Entry> heap = head(activeQ) != null ? activeQ : backoffQ;
        Entry queueEntry = heap.poll();
        if (queueEntry == null) {
            return null;
        }
        queueEntry.pending.queueEntry = null;
        queueEntry.pending.attempts++;
        return queueEntry.pending;
    }

    /** Requeues a pod that those plugins rejected. An empty list means that the attempt ended in an error. */
    void failed(PendingPod pending, List<PluginInstance> rejectors) {
        stamp(pending);
        pending.rejectors = rejectors;
        pending.errorsInARow = rejectors.isEmpty() ? pending.errorsInARow + 1 : 0;
        int failures = rejectors.isEmpty() ? pending.errorsInARow : ++pending.rejections;
        pending.backoffEnd = Times.truncate(context.now() + backoff.after(failures)) + Times.SECOND;
        if (pending.errorRepeats) {
            pending.errorRepeats = false;
            pending.errorRetry = context.at(pending.backoffEnd, Urgency.RETRY, () -> enqueue(pending, activeQ));
        } else if (rejectors.isEmpty()) {
            enqueue(pending, errorBackoffQ);
        } else if (pending.hintFired) {
            enqueue(pending, backoffQ);
        } else {
            addUnschedulable(pending, rejectors);
        }
        pending.hintFired = false;
    }

    /** Applies the plugins' hints to a pod that is still in flight, so that it misses no event if they reject it. */
    void watchFor(PendingPod pending, List<PluginInstance> plugins) {
        unschedulable.add(pending, plugins);
    }

    void update(PendingPod pending, Pod pod) {
        Pod before = pending.pod;
        boolean hasNewSignature = pending.update(pod);
        UnschedulablePods.Group group = pending.group;
        Entry queueEntry = pending.queueEntry;
        if (group != null && (pending.gated || isHelped(group.plugins(), before, pod))) {
            requeue(pending);
        } else if (hasNewSignature) {
            if (group != null) {
                unschedulable.remove(pending);
                unschedulable.add(pending, group.plugins());
            } else if (queueEntry != null) {
                push(pending, queueEntry.heap);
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

    /** Requeues the pods that the change may help and that match the predicate. */
    <T extends ApiObject> void changed(Kind<T> kind, @Nullable T before, @Nullable T after, Predicate<Pod> among) {
        List<PendingPod> helped = unschedulable.helpedBy(kind, before, after);
        for (int i = 0; i < helped.size(); i++) {
            if (among.test(helped.get(i).pod)) {
                requeue(helped.get(i));
            }
        }
    }

    /** Makes a pod active, whatever its back-off. */
    void activate(PendingPod pending) {
        if (pending.binding == null && (pending.group != null || pending.queueEntry != null)) {
            remove(pending);
            enqueue(pending, activeQ);
        }
    }

    /** Sets the alarm for the pods that back off after an error. Without nodes their attempts only repeat themselves. */
    void awaitErrors() {
        Entry first = head(errorBackoffQ);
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

    private void requeue(PendingPod pending) {
        remove(pending);
        if (pending.binding != null) {
            pending.hintFired = true;
        } else {
            enqueue(pending, pending.backoffEnd > context.now() ? backoffQ : activeQ);
        }
    }

    private void enqueue(PendingPod pending, SortedQueue<Entry> heap) {
        pending.cause = context.cause();
        for (Profile.Slot<PreEnqueuePlugin> gate : pending.profile.preEnqueue) {
            if (!gate.plugin().admits(pending.pod)) {
                Set<PluginInstance> awaited = new LinkedHashSet<>(pending.rejectors);
                awaited.add(gate.instance());
                pending.gated = true;
                addUnschedulable(pending, List.copyOf(awaited));
                return;
            }
        }
        pending.gated = false;
        push(pending, heap);
        if (heap == errorBackoffQ) {
            awaitErrors();
        } else {
            onWork.run();
        }
    }

    private static void push(PendingPod pending, SortedQueue<Entry> heap) {
        Entry queueEntry = new Entry(pending, heap);
        pending.queueEntry = queueEntry;
        heap.add(queueEntry);
    }

    private void addUnschedulable(PendingPod pending, List<PluginInstance> plugins) {
        unschedulable.add(pending, plugins);
        if (pending.attempts > 0) {
            pending.unschedulableSince = context.now();
            pending.byAge = pending.byAge != null ? pending.byAge : unschedulableByAge.add(pending);
            flush.wakeAt(pending.unschedulableSince + MAX_IN_UNSCHEDULABLE + 1, Urgency.IDLE);
            awaitTimeHint(pending);
        }
    }

    /** Sets a timer for the first flush at which a time-based hint requeues the pod, if it is unschedulable. */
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
            pending.timeHint = context.at(flush.beatFrom(Math.max(due, context.now())), () -> requeue(pending));
        }
    }

    private static void cancelTimeHint(PendingPod pending) {
        if (pending.timeHint != null) {
            pending.timeHint.cancel();
            pending.timeHint = null;
        }
    }

    private void flushUnschedulable() {
        for (PendingPod oldest = unschedulableByAge.first(); oldest != null; oldest = unschedulableByAge.first()) {
            if (context.now() - oldest.unschedulableSince <= MAX_IN_UNSCHEDULABLE) {
                flush.wakeAt(oldest.unschedulableSince + MAX_IN_UNSCHEDULABLE + 1, Urgency.IDLE);
                return;
            }
            context.setCause(oldest.cause);
            requeue(oldest);
        }
    }

    private void flushErrors() {
        flushBackoff(errorBackoffQ);
        awaitErrors();
        onWork.run();
    }

    /** Moves the pods whose backoff has ended to the active queue. */
    private void flushBackoff(SortedQueue<Entry> heap) {
        for (Entry first = head(heap); first != null && first.backoffEnd <= context.now(); first = head(heap)) {
            first.heap = activeQ;
            activeQ.add(heap.remove());
        }
    }

    private static @Nullable Entry head(SortedQueue<Entry> heap) {
        Entry first = heap.peek();
        while (first != null && first.pending.queueEntry != first) {
            heap.remove();
            first = heap.peek();
        }
        return first;
    }
}
