package io.towtank.core.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Times;
import io.towtank.core.text.RejectionTally;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one pod from the choice of its node to its binding: reserve, permit, pre-bind, bind and post-bind. */
final class BindingCycle {
    /** What the bindings of one scheduler share. */
    record Shared(PluginHost host, SchedulingQueue queue, FailureHandler failureHandler, Set<BindingCycle> waiting) {}

    private final Shared shared;
    private final ActorContext context;
    private final PendingPod pending;
    private final Profile profile;
    private final Pod pod;
    private final String nodeName;
    private @Nullable Map<String, Timer> permitTimers;
    private boolean finished;
    private boolean seenBound;
    private @Nullable String failure;

    BindingCycle(Shared shared, PendingPod pending, String nodeName) {
        this.shared = shared;
        this.context = shared.host().context();
        this.pending = pending;
        this.profile = pending.profile;
        this.pod = pending.pod;
        this.nodeName = nodeName;
    }

    /** Assumes the pod on its node, and goes as far as it can at once. */
    void start(NodeInfo node) {
        pending.binding = this;
        shared.host().cluster().nominate(pod, "");
        shared.host().cluster().putCounted(Resizes.counted(pod.withNodeName(nodeName)), node);
        for (Profile.Slot<ReservePlugin> slot : profile.reserve) {
            Rejection rejection = slot.plugin().reserve(pod, node);
            if (rejection != null) {
                reject(slot.name(), rejection.toString());
                return;
            }
        }
        if (profile.permit.isEmpty()) {
            preBind(0);
        } else {
            permit(node);
        }
    }

    /** Returns the failure's message, or null if the binding has not failed. */
    @Nullable
    String failure() {
        return failure;
    }

    /** Called when the watch shows the pod as bound, by this cycle or by someone else. */
    void seenBound(String actualNode) {
        seenBound = true;
        if (permitTimers != null || !actualNode.equals(nodeName)) {
            abandon();
        }
    }

    /** Unreserves without reporting a failure. Returns false if the cycle had already finished. */
    boolean abandon() {
        if (finished) {
            return false;
        }
        finished = true;
        stopWaiting();
        for (int i = profile.reserve.size() - 1; i >= 0; i--) {
            profile.reserve.get(i).plugin().unreserve(pod, nodeName);
        }
        return true;
    }

    WaitingPod asWaitingPod(String plugin) {
        return new WaitingPod() {
            @Override
            public Pod pod() {
                return pod;
            }

            @Override
            public String nodeName() {
                return nodeName;
            }

            @Override
            public void allow() {
                BindingCycle.this.allow(plugin);
            }

            @Override
            public void reject(String reason) {
                if (permitTimers != null) {
                    BindingCycle.this.reject(plugin, reason);
                }
            }
        };
    }

    private void permit(NodeInfo node) {
        Map<PluginInstance, Duration> waits = new LinkedHashMap<>();
        for (Profile.Slot<PermitPlugin> slot : profile.permit) {
            Permit permit = slot.plugin().permit(pod, node);
            if (permit.rejection != null) {
                reject(slot.name(), permit.rejection);
                return;
            } else if (permit.timeout != null) {
                waits.put(slot.instance(), permit.timeout);
            }
        }
        if (waits.isEmpty()) {
            preBind(0);
            return;
        }
        Map<String, Timer> timers = new LinkedHashMap<>();
        permitTimers = timers;
        waits.forEach((plugin, timeout) -> timers.put(plugin.name(), timeOut(plugin.name(), timeout)));
        shared.waiting().add(this);
        shared.queue().watchFor(pending, List.copyOf(waits.keySet()));
        String names = String.join(", ", timers.keySet());
        String where = nodeName;
        context.note(pod.key(), () -> "holds room on " + where + " and waits for " + names);
    }

    private Timer timeOut(String plugin, Duration wanted) {
        // Upstream cuts every wait to a quarter of an hour.
        long timeout = wanted.toMinutes() >= 15 ? 15 * Times.MINUTE : wanted.toNanos();
        // Retries do not keep the run going, since the members of an incomplete gang would wake each other for ever.
        Urgency urgency = pending.rejections == 0 ? Urgency.WORK : Urgency.RETRY;
        return context.at(
                context.now() + timeout,
                urgency,
                () -> reject(
                        plugin,
                        "rejected due to timeout after waiting " + Durations.format(timeout) + " at plugin " + plugin));
    }

    private void allow(String plugin) {
        Map<String, Timer> timers = permitTimers;
        Timer timer = timers == null ? null : timers.remove(plugin);
        if (timers != null && timer != null) {
            timer.cancel();
            if (timers.isEmpty()) {
                stopWaiting();
                preBind(0);
            }
        }
    }

    private void stopWaiting() {
        if (permitTimers != null) {
            permitTimers.values().forEach(Timer::cancel);
            permitTimers = null;
            shared.waiting().remove(this);
            shared.queue().remove(pending);
        }
    }

    private void preBind(int position) {
        if (position < profile.preBind.size()) {
            Profile.Slot<PreBindPlugin> slot = profile.preBind.get(position);
            slot.plugin().preBind(pod, nodeName, new Step("PreBind", slot.name(), () -> preBind(position + 1)));
            return;
        }
        for (Profile.Slot<BindPlugin> slot : profile.bind) {
            if (slot.plugin().bind(pod, nodeName, new Step("Bind", slot.name(), this::bound))) {
                return;
            }
        }
        fail(SchedulingCycle.ERROR, "every bind plugin skipped the pod", List.of());
    }

    private void bound() {
        finished = true;
        Key<Pod> key = pod.key();
        String node = nodeName;
        profile.events.normal(
                key, "Scheduled", () -> "Successfully assigned " + key.namespace() + "/" + key.name() + " to " + node);
        for (Profile.Slot<PostBindPlugin> slot : profile.postBind) {
            slot.plugin().postBind(pod, nodeName);
        }
    }

    private void reject(String plugin, String reason) {
        fail(SchedulingCycle.UNSCHEDULABLE, RejectionTally.message(1, "1 " + reason), profile.instancesNamed(plugin));
    }

    private void fail(String reason, String message, List<PluginInstance> rejectors) {
        if (!abandon() || seenBound) {
            return;
        }
        failure = message;
        pending.binding = null;
        shared.host().cluster().removePod(pod.key());
        shared.failureHandler().roomFreed(pod, nodeName, Hints.ALL);
        shared.failureHandler().failed(pending, reason, message, rejectors, "");
    }

    /** Receives the result of one PreBind or Bind plugin. */
    private final class Step implements Completion {
        private final String point;
        private final String plugin;
        private final Runnable next;
        private boolean reported;

        Step(String point, String plugin, Runnable next) {
            this.point = point;
            this.plugin = plugin;
            this.next = next;
        }

        @Override
        public void succeed() {
            if (isFirstReport()) {
                next.run();
            }
        }

        @Override
        public void fail(String why) {
            if (isFirstReport()) {
                BindingCycle.this.fail(
                        SchedulingCycle.ERROR, "running " + point + " plugin \"" + plugin + "\": " + why, List.of());
            }
        }

        private boolean isFirstReport() {
            boolean first = !reported && !finished;
            reported = true;
            return first;
        }
    }
}
