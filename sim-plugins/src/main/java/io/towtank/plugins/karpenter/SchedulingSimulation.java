package io.towtank.plugins.karpenter;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.HostPort;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Karpenter's own scheduler. It plans each pod onto a node, a claim of this batch or a new claim, and binds nothing. */
final class SchedulingSimulation {
    private static final Comparator<PlannedClaim> FEWEST_PODS = Comparator.comparingInt(claim -> claim.pods.size());

    private static final class Queued {
        final Pod pod;
        final PodData data;
        String error = "";
        /** The length of the queue when it last failed; the same length later means that a round placed no pod. */
        int failedAtLength = -1;

        Queued(Pod pod, PodData data) {
            this.pod = pod;
            this.data = data;
        }
    }

    /** What this simulation has put on a node. */
    private static final class Addition {
        final List<Pod> pods = new ArrayList<>();
        final List<HostPort> ports = new ArrayList<>(0);
        final List<PodVolumes.Attachment> attachments = new ArrayList<>(0);
        Resources room;

        Addition(Resources room) {
            this.room = room;
        }
    }

    private final Snapshot snapshot;
    private final BitSet removed = new BitSet();
    private final Topology topology;
    private final Map<StateNode, Addition> additions = new LinkedHashMap<>();
    private final List<PlannedClaim> claims = new ArrayList<>();
    private final Map<String, Resources> poolUsage;
    /** What the last new claim of each pool is yet to be charged, which matters only once another is opened. */
    private final Map<String, Supplier<Resources>> charges = new HashMap<>();
    /** For each kind of pod, how many of its leading nodes are too full for it by now. */
    private final Map<PodData, Integer> fullNodes = new HashMap<>();
    /** The errors since the last pod was placed, which hold for equal pods too. */
    private final Map<PodData, String> knownErrors = new HashMap<>();

    private String error = "";
    private boolean mayDiffer;

    /**
     * Plans the pending pods, those of the nodes that are being deleted, and those of the nodes to be removed.
     *
     * @param priceCap the caller has no use for types from this price up, so a claim may be left with none
     */
    static Plan run(Snapshot snapshot, List<StateNode> toRemove, double priceCap, Rng random) {
        List<Snapshot.Waiting> pods = new ArrayList<>(snapshot.backlog());
        for (StateNode node : toRemove) {
            snapshot.cluster.movablePods(node).forEach(pod -> pods.add(snapshot.waiting(pod)));
        }
        pods.sort(null);
        return new SchedulingSimulation(snapshot, toRemove, random).solve(pods, priceCap);
    }

    private SchedulingSimulation(Snapshot snapshot, List<StateNode> toRemove, Rng random) {
        this.snapshot = snapshot;
        topology = new Topology(random, toRemove);
        poolUsage = new HashMap<>(snapshot.capacityByPool);
        for (StateNode node : toRemove) {
            removed.set(node.index);
            poolUsage.merge(node.poolName(), node.capacity(), Resources::minus);
        }
    }

    private Plan solve(List<Snapshot.Waiting> pods, double priceCap) {
        Deque<Queued> queue = new ArrayDeque<>(pods.size());
        Set<PodData> kinds = new LinkedHashSet<>();
        for (Snapshot.Waiting waiting : pods) {
            queue.add(new Queued(waiting.pod(), waiting.data()));
            kinds.add(waiting.data());
            if (waiting.node() != null) {
                topology.exclude(waiting.data(), waiting.node(), waiting.pod().isActive());
            }
        }
        kinds.forEach(topology::register);
        while (!queue.isEmpty() && queue.getFirst().failedAtLength != queue.size()) {
            Queued next = queue.removeFirst();
            if (!place(next)) {
                queue.addLast(next);
                next.failedAtLength = queue.size();
            }
        }
        Map<Pod, String> errors = new LinkedHashMap<>();
        queue.forEach(failed -> errors.put(failed.pod, failed.error));
        List<ClaimOrder> orders = new ArrayList<>();
        for (PlannedClaim claim : claims) {
            ClaimOrder order = claim.toOrder(priceCap);
            if (order.meetsMinValues() || !snapshot.cluster.options.strictMinValues) {
                orders.add(order);
            } else {
                claim.pods.forEach(pod -> errors.put(pod, "minValues requirement is not met by the cheapest types"));
            }
        }
        Map<StateNode, List<Pod>> onNodes = new LinkedHashMap<>();
        additions.forEach((node, addition) -> onNodes.put(node, addition.pods));
        return new Plan(orders, onNodes, errors, mayDiffer && !errors.isEmpty());
    }

    private boolean place(Queued queued) {
        String known = queued.data.claimsDevices
                ? "pod has Dynamic Resource Allocation requirements that are not yet supported by Karpenter"
                : knownErrors.get(queued.data);
        if (known != null) {
            queued.error = known;
            return false;
        }
        int draws = topology.draws();
        for (PodData data = queued.data; data != null; data = data.relaxed()) {
            if (addToNode(queued.pod, data) || addToClaim(queued.pod, data) || addToNewClaim(queued.pod, data)) {
                if (!knownErrors.isEmpty()) {
                    knownErrors.clear();
                }
                return true;
            }
        }
        queued.error = error;
        if (draws != topology.draws()) {
            mayDiffer = true;
        } else if (queued.pod.claimNames().isEmpty()) {
            knownErrors.put(queued.data, error);
        }
        return false;
    }

    private boolean addToNode(Pod pod, PodData data) {
        List<StateNode> nodes = data.nodes();
        if (nodes.isEmpty()) {
            return false;
        }
        List<TopologyGroup> constraints = topology.constraintsOn(data);
        List<PodVolumes.Attachment> attachments = snapshot.cluster.volumes.attachments(pod);
        int full = fullNodes.getOrDefault(data, 0);
        StateNode found = null;
        for (int i = full; i < nodes.size() && found == null; i++) {
            StateNode node = nodes.get(i);
            Addition added = additions.get(node);
            if (removed.get(node.index) || (added != null && !hasRoom(added, data))) {
                full += i == full ? 1 : 0;
            } else if (allows(constraints, data, node) && canAttach(node, added, attachments)) {
                found = node;
            }
        }
        fullNodes.put(data, full);
        if (found == null) {
            return false;
        }
        Addition addition = additions.computeIfAbsent(found, node -> new Addition(snapshot.rooms[node.index]));
        addition.pods.add(pod);
        addition.ports.addAll(data.spec.hostPorts());
        addition.attachments.addAll(attachments);
        addition.room = addition.room.minus(data.requests);
        topology.record(data, found);
        return true;
    }

    private static boolean hasRoom(Addition added, PodData data) {
        return Pods.fits(data.requests, added.room) && !Pods.portsConflict(data.spec.hostPorts(), added.ports);
    }

    private static boolean allows(List<TopologyGroup> constraints, PodData data, StateNode node) {
        for (TopologyGroup group : constraints) {
            if (!group.allows(data, node.labels().get(group.rule.key()))) {
                return false;
            }
        }
        return true;
    }

    private boolean canAttach(StateNode node, @Nullable Addition added, List<PodVolumes.Attachment> attachments) {
        if (attachments.isEmpty()) {
            return true;
        }
        List<PodVolumes.Attachment> all = new ArrayList<>(attachments);
        all.addAll(added == null ? List.of() : added.attachments);
        return snapshot.cluster.volumes.canAttach(node, all);
    }

    private boolean addToClaim(Pod pod, PodData data) {
        claims.sort(FEWEST_PODS);
        for (PlannedClaim claim : claims) {
            if (claim.add(pod, data, false) == null) {
                return true;
            }
        }
        return false;
    }

    private boolean addToNewClaim(Pod pod, PodData data) {
        List<Supplier<String>> refusals = new ArrayList<>();
        for (ClaimTemplate template : snapshot.templates) {
            NodePool pool = template.pool;
            Supplier<Resources> charge = charges.remove(pool.name());
            if (charge != null) {
                poolUsage.merge(pool.name(), charge.get(), Resources::plus);
            }
            PlannedClaim claim = new PlannedClaim(
                    template, topology, claims.size(), poolUsage.getOrDefault(pool.name(), Resources.NONE));
            Supplier<String> refusal = claim.exceedsLimits()
                    ? () -> "all available instance types exceed limits for nodepool (NodePool=" + pool.name() + ")"
                    : claim.add(pod, data, !snapshot.cluster.options.strictMinValues);
            if (refusal == null) {
                claims.add(claim);
                if (!pool.limits.isEmpty()) {
                    charges.put(pool.name(), claim.largestCapacity());
                }
                return true;
            }
            refusals.add(refusal);
        }
        if (data.relaxed() == null) {
            error = refusals.isEmpty()
                    ? "nodepool requirements filtered out all available instance types"
                    : refusals.stream().map(Supplier::get).collect(Collectors.joining("; "));
        }
        return false;
    }
}
