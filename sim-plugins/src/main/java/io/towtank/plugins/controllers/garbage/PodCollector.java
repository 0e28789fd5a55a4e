package io.towtank.plugins.controllers.garbage;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.engine.Urgency;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.text.Words;
import io.towtank.plugins.controllers.shared.LazyController;
import io.towtank.plugins.controllers.shared.NodePods;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Deletes by force the pods that no kubelet will end: those of a node that is gone or out of service, and those that
 * were deleted before they had a node. It also keeps the number of finished pods within a threshold.
 */
public final class PodCollector {
    private static final Gap NODE = new Gap("missing-node", "A pod of a dump is on a node that is not in the input.");

    private static final long PERIOD = 20 * Times.SECOND;
    private static final long QUARANTINE = 40 * Times.SECOND;
    private static final int NODES_NAMED = 3;

    /** Evicted pods go first, and then the oldest. */
    private record Rank(boolean evicted, long created, String name, String namespace) implements Comparable<Rank> {
        static Rank of(Pod pod) {
            boolean evicted =
                    pod.phase() == Phase.FAILED && pod.status().reason().equals("Evicted");
            return new Rank(evicted, pod.meta().creationTime(), pod.name(), pod.namespace());
        }

        @Override
        public int compareTo(Rank other) {
            int order = Boolean.compare(other.evicted, evicted);
            order = order != 0 ? order : Long.compare(created, other.created);
            order = order != 0 ? order : name.compareTo(other.name);
            return order != 0 ? order : namespace.compareTo(other.namespace);
        }
    }

    private final ActorContext context;
    private final ApiClient api;
    private final int threshold;
    private final Set<String> outsideDump;
    private final Beat beat;
    private final Set<String> nodes = new HashSet<>();
    private final Set<String> outOfService = new LinkedHashSet<>();
    /** The names that pods may be bound to and no node has, with the time of the pass that found each missing. */
    private final Map<String, Long> missing = new LinkedHashMap<>();

    private final Map<Rank, Pod> finished = new TreeMap<>();
    private final Map<Key<Pod>, Pod> neverStarted = new LinkedHashMap<>();
    private final Set<String> underWay = new HashSet<>();

    /** The missing nodes that new pods of time 0 name, which may be typos. */
    private final Set<String> strays;
    /** The journal entry of each node's removal, which may be older than this controller. */
    private final Map<String, Long> removals;

    private PodCollector(
            ActorContext context,
            ApiClient api,
            int threshold,
            Set<String> outsideDump,
            Set<String> strays,
            Map<String, Long> removals) {
        this.removals = removals;
        this.strays = strays;
        this.context = context;
        this.api = api;
        this.threshold = threshold;
        this.outsideDump = outsideDump;
        this.beat = new Beat(context, context.now() + context.random().nextLong(PERIOD), PERIOD, this::pass);
    }

    public static Actor actor(Setup setup, Flags flags, RateLimit limit) {
        int threshold = flags.integer(
                "terminated-pod-gc-threshold",
                12_500,
                "How many finished pods may exist before the oldest are deleted; 0 or less keeps all.");
        ApiServer server = setup.server();
        Set<String> outsideDump = new TreeSet<>();
        Set<String> strays = new HashSet<>();
        boolean hasWork = false;
        for (Pod pod : server.list(Kind.POD)) {
            boolean nodeless = lacksNode(server, pod);
            hasWork |= nodeless || !pod.isActive();
            if (nodeless && isFromDump(pod, setup.world().startTime())) {
                outsideDump.add(pod.nodeName());
            } else if (nodeless) {
                strays.add(pod.nodeName());
            }
        }
        Map<String, Long> removals = new HashMap<>();
        setup.journal().subscribe(entry -> {
            if (entry instanceof Change change && change.removed() && change.object() instanceof Node node) {
                removals.put(node.name(), change.id());
            }
        });
        Actor collector = context ->
                new PodCollector(context, limit.connect(context), threshold, outsideDump, strays, removals).start();
        return hasWork
                ? collector
                : LazyController.until(setup.journal(), change -> givesWork(server, change), collector);
    }

    private static boolean givesWork(ApiServer server, Change change) {
        if (change.object() instanceof Pod pod) {
            // The scheduler binds only to nodes that it has seen, and the removal of one has given work already.
            return !pod.isActive()
                    || (isNewlyBound(change.before(), pod)
                            && !change.actor().equals("scheduler")
                            && lacksNode(server, pod));
        }
        return change.removed() && change.object() instanceof Node;
    }

    private static boolean isNewlyBound(@Nullable ApiObject before, Pod after) {
        return after.isBound() && !(before instanceof Pod old && old.isBound());
    }

    private static boolean lacksNode(ApiServer server, Pod pod) {
        return pod.isBound() && server.get(Kind.NODE.key(pod.nodeName())) == null;
    }

    private static boolean isFromDump(Pod pod, long start) {
        return pod.phase() != Phase.PENDING
                || pod.status().startTime() != Times.NEVER
                || pod.meta().creationTime() < Times.truncate(start);
    }

    private void start() {
        context.view(Kind.NODE).onChange(this::nodeChanged);
        context.view(Kind.POD).onChange(this::podChanged);
        if (!outsideDump.isEmpty()) {

            context.report(
                    NODE.everywhere(
                            "some pods are on nodes that were not given ("
                                    + Words.listed(outsideDump, NODES_NAMED)
                                    + "); they are kept as they are, and no kubelet runs or ends them. Add the nodes to simulate them"));
        }
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (after != null) {
            nodes.add(after.name());
            missing.remove(after.name());
            strays.remove(after.name());
            outsideDump.remove(after.name());
            if (after.isReady()
                    || after.taints().stream().noneMatch(taint -> taint.key().equals(Taint.OUT_OF_SERVICE))) {
                outOfService.remove(after.name());
            } else if (outOfService.add(after.name())) {
                beat.wake();
            }
        } else if (before != null) {
            nodes.remove(before.name());
            outOfService.remove(before.name());
            if (!NodePods.list(context, before.name()).isEmpty()) {
                suspect(before.name());
            }
        }
    }

    private void suspect(String node) {
        if (!outsideDump.contains(node) && missing.putIfAbsent(node, Times.NEVER) == null) {
            beat.wake();
        }
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (before != null && before.isTerminating()) {
            neverStarted.remove(before.key());
        } else if (before != null && before.isFinished()) {
            finished.remove(Rank.of(before));
        }
        if (after == null) {
            if (before != null && !underWay.isEmpty()) {
                underWay.remove(before.uid());
            }
            return;
        }
        if (isNewlyBound(before, after) && !nodes.contains(after.nodeName())) {
            suspect(after.nodeName());
        }
        if (after.isTerminating()) {
            if (!after.isBound() && !after.isFinished()) {
                neverStarted.put(after.key(), after);
                beat.wake();
            } else if (outOfService.contains(after.nodeName())) {
                beat.wake();
            }
        } else if (after.isFinished() && threshold > 0) {
            finished.put(Rank.of(after), after);
            if (finished.size() > threshold) {
                beat.wake();
            }
        }
    }

    private void pass() {
        if (finished.size() > threshold && threshold > 0) {
            finished.values().stream()
                    .limit(finished.size() - threshold)
                    .forEach(pod -> collect(pod, UnaryOperator.identity()));
        }
        neverStarted.values().forEach(pod -> collect(pod, UnaryOperator.identity()));
        for (String node : outOfService) {
            NodePods.list(context, node).stream()
                    .filter(Pod::isTerminating)
                    .forEach(pod -> collect(pod, UnaryOperator.identity()));
        }
        missing.replaceAll((node, found) -> found == Times.NEVER ? context.now() : found);
        for (Map.Entry<String, Long> entry : new LinkedHashMap<>(missing).entrySet()) {
            long due = entry.getValue() + QUARANTINE;
            if (due > context.now()) {
                beat.wakeAt(due, Urgency.WORK);
            } else {
                missing.remove(entry.getKey());
                if (strays.remove(entry.getKey())) {
                    context.mistake(
                            "unknown-node",
                            "pods were deleted because their nodeName, " + entry.getKey() + ", names no node");
                }
                context.because(
                        removals.getOrDefault(entry.getKey(), context.cause()),
                        () -> NodePods.list(context, entry.getKey())
                                .forEach(pod -> collect(pod, this::markedAsOrphan)));
            }
        }
    }

    private Pod markedAsOrphan(Pod pod) {
        return pod.withCondition(Condition.of(
                Condition.DISRUPTION_TARGET, true, "DeletionByPodGC", "PodGC: node no longer exists", context.now()));
    }

    /** The pod is made Failed first, so that whoever holds it by a finalizer can let go. */
    private void collect(Pod pod, UnaryOperator<Pod> mark) {
        if (!underWay.add(pod.uid())) {
            return;
        }
        if (!pod.isFinished()) {
            api.patch(
                    pod,
                    current -> current.isFinished()
                            ? current
                            : mark.apply(current.withStatus(current.status().withPhase(Phase.FAILED))));
        }
        api.delete(pod.key(), Deletion.DEFAULT.withGraceSeconds(0).withUid(pod.uid()))
                .then(reply -> {
                    if (!reply.isOk()) {
                        underWay.remove(pod.uid());
                        if (!reply.isNotFound()) {
                            retry(pod);
                        }
                    }
                });
    }

    private void retry(Pod pod) {
        if (pod.isBound() && !nodes.contains(pod.nodeName()) && !outsideDump.contains(pod.nodeName())) {
            missing.putIfAbsent(pod.nodeName(), context.now() - QUARANTINE);
        }
        beat.wakeAt(context.now() + 1, Urgency.RETRY);
    }
}
