package io.towtank.core.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.Call;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of the scheduler: it feeds the cluster and the queue from its views, and tries one pod at a time. */
final class Scheduler implements PluginHost.Control {
    private static final Gap OTHER_SCHEDULER =
            new Gap("other-scheduler", "A pod's `schedulerName` is that of no profile, as for Volcano or YuniKorn.");

    private final ActorContext context;
    private final PluginHost host;
    private final Cluster cluster;
    private final Map<String, Profile> profiles = new LinkedHashMap<>();
    private final Map<Key<Pod>, PendingPod> pendingPods = new HashMap<>();
    private final Set<BindingCycle> waiting = new LinkedHashSet<>();
    private final SchedulingQueue queue;
    private final FailureHandler failureHandler;
    private final SchedulingCycle cycle;
    private final Runnable nextAttempt = this::attempt;
    private boolean busy;

    Scheduler(ActorContext context, SchedulerConfig configuration, List<DecisionListener> listeners) {
        this.context = context;
        boolean limited = !context.timing().isInstant() && configuration.qps() > 0;
        host = new PluginHost(
                context, limited ? context.connect(configuration.qps(), configuration.burst()) : context.api());
        cluster = host.cluster();
        configuration.profiles().forEach(config -> profiles.put(config.name(), new Profile(config, host)));
        queue = new SchedulingQueue(
                host, commonSort(List.copyOf(profiles.values())), configuration.backoff(), this::scheduleNextAttempt);
        failureHandler = new FailureHandler(host, queue);
        cycle = new SchedulingCycle(new BindingCycle.Shared(host, queue, failureHandler, waiting), listeners);
    }

    private static QueueSortPlugin commonSort(List<Profile> profiles) {
        Profile.Slot<QueueSortPlugin> sort = profiles.get(0).queueSort();
        for (Profile profile : profiles.subList(1, profiles.size())) {
            if (!profile.queueSort().name().equals(sort.name())) {
                throw profile.config.source().error("all profiles must have the same queueSort plugin, " + sort.name());
            }
        }
        return sort.plugin();
    }

    void start() {
        host.controlledBy(this);
        context.view(Kind.NODE).onChange(this::nodeChanged);
        // The real scheduler's watch leaves out finished pods, so that to it they are gone.
        context.view(Kind.POD).onChange((before, after) -> podChanged(unlessFinished(before), unlessFinished(after)));
    }

    @Override
    public <T extends ApiObject> void changed(Kind<T> kind, @Nullable T before, @Nullable T after) {
        queue.changed(kind, before, after, Hints.ALL);
    }

    @Override
    public List<WaitingPod> waitingPods(String plugin) {
        List<WaitingPod> pods = new ArrayList<>(waiting.size());
        waiting.forEach(binding -> pods.add(binding.asWaitingPod(plugin)));
        return pods;
    }

    @Override
    public void activate(Pod pod) {
        PendingPod pending = pendingPods.get(pod.key());
        if (pending != null) {
            queue.activate(pending);
        }
    }

    private static @Nullable Pod unlessFinished(@Nullable Pod pod) {
        return pod == null || pod.isFinished() ? null : pod;
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (after != null) {
            cluster.putNode(after);
        } else if (before != null) {
            cluster.removeNode(before.name());
        }
        queue.awaitErrors();
        changed(Kind.NODE, before, after);
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (before != null && !before.isBound()) {
            pendingChanged(before, after);
        } else if (after != null && !after.isBound()) {
            addPending(after);
        }
        if (after != null && after.isBound()) {
            cluster.putPod(after);
        } else if (before != null && before.isBound()) {
            cluster.removePod(before.key());
        }
        if (before != null || after != null) {
            changed(Kind.POD, before, after);
        }
    }

    /** Whether a scheduler of the user's own has bound the pod. */
    private boolean isPlaced(Pod pod) {
        Pod now = context.view(Kind.POD).get(pod.key());
        return now != null && now.isBound();
    }

    private void addPending(Pod pod) {
        Profile profile = profiles.get(pod.spec().schedulerName());
        if (profile == null) {
            context.report(OTHER_SCHEDULER
                    .about(
                            pod.key(),
                            "no profile has the schedulerName " + pod.spec().schedulerName()
                                    + ", so pods that ask for it stay Pending; the profiles are "
                                    + String.join(", ", profiles.keySet()))
                    .unless(() -> isPlaced(pod)));
            return;
        }
        PendingPod pending = new PendingPod(pod, profile);
        pendingPods.put(pod.key(), pending);
        cluster.nominate(pod, pod.status().nominatedNodeName());
        queue.add(pending);
    }

    private void pendingChanged(Pod before, @Nullable Pod after) {
        if (after == null || after.isBound()) {
            PendingPod pending = pendingPods.remove(before.key());
            if (pending != null) {
                removePending(pending, after);
            }
            return;
        }
        PendingPod pending = pendingPods.get(before.key());
        if (pending == null) {
            return;
        }
        String old = before.status().nominatedNodeName();
        String written = after.status().nominatedNodeName();
        if (pending.binding == null) {
            // The scheduler's own nomination holds from before the API shows it.
            cluster.nominate(after, old.equals(written) ? cluster.nominationOf(after) : written);
        }
        queue.update(pending, after);
        if (!old.isEmpty() && !old.equals(written)) {
            nominationEnded(after, old);
        }
    }

    private void removePending(PendingPod pending, @Nullable Pod bound) {
        Pod pod = pending.pod;
        String nominated = cluster.nominationOf(pod);
        cluster.nominate(pod, "");
        queue.remove(pending);
        if (pending.errorsInARow > 0) {
            queue.awaitErrors();
        }
        BindingCycle binding = pending.binding;
        if (binding != null && bound != null) {
            binding.seenBound(bound.nodeName());
        } else if (binding != null) {
            Pod assumed = cluster.pod(pod.key());
            binding.abandon();
            cluster.removePod(pod.key());
            changed(Kind.POD, assumed, null);
        } else if (!nominated.isEmpty()) {
            nominationEnded(pod, nominated);
        }
    }

    private void nominationEnded(Pod pod, String nodeName) {
        failureHandler.roomFreed(
                pod, nodeName, other -> other.spec().priority() <= pod.spec().priority());
    }

    private void scheduleNextAttempt() {
        if (!busy && queue.hasWork()) {
            busy = true;
            context.after(context.draw(Latencies.SCHEDULING_CYCLE), nextAttempt);
        }
    }

    private void attempt() {
        PendingPod pending = queue.pop();
        Call<Pod> status = null;
        if (pending != null) {
            context.setCause(pending.cause);
            if (pending.isTerminating) {
                Key<Pod> key = pending.pod.key();
                pending.profile.events.warning(
                        key,
                        "FailedScheduling",
                        () -> "skip schedule deleting pod: " + key.namespace() + "/" + key.name());
            } else {
                status = cycle.attempt(pending);
            }
        }
        // Upstream writes a failed pod's status inside the cycle, so the rate limit holds up the next pod.
        if (status == null) {
            finish();
        } else {
            status.then(reply -> finish());
        }
    }

    private void finish() {
        busy = false;
        scheduleNextAttempt();
    }
}
