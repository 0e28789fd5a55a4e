package io.towtank.plugins.autoscaler;

import io.towtank.core.engine.Urgency;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.PluginRejection;
import io.towtank.core.scheduler.Sandbox;
import io.towtank.core.text.RejectionTally;
import io.towtank.plugins.autoscaler.ResourceLimiter.Capacity;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Chooses a node group, or a set of similar ones, for the unschedulable pods, and asks the cloud for nodes. */
final class ScaleUpOrchestrator {
    private final AutoscalingContext context;
    private final Options.ScaleUpOptions options;

    /** Equivalent pods, with the number of node groups that gave each reason for rejecting them. */
    private static final class PodGroup {
        final List<PendingPod> members = new ArrayList<>();
        final RejectionTally reasons = new RejectionTally();
        final Pod sample;
        boolean schedulable;

        PodGroup(Pod sample) {
            this.sample = sample;
        }

        List<Pod> pods() {
            return members.stream().map(member -> member.pod).toList();
        }
    }

    /** A node group that may grow, with the indexes of the pod groups that fit a new node of it. */
    private record Candidate(NodeGroupState group, BitSet podGroups) {}

    ScaleUpOrchestrator(AutoscalingContext context) {
        this.context = context;
        this.options = context.options.scaleUp;
    }

    /** Whether {@code max-nodes-total} is reached. If so, the pods get an event that says so. */
    boolean isAtMaxNodesTotal(List<PendingPod> pods) {
        boolean full = options.maxNodesTotal() > 0 && context.snapshot.readyCount() >= options.maxNodesTotal();
        if (full) {
            context.events.statusWarning(
                    "MaxNodesTotalReached", "Max total nodes in cluster reached: " + options.maxNodesTotal());
            context.unschedulable.notTriggered(pods, "max total nodes in cluster reached");
        }
        return full;
    }

    /** Returns whether the cloud accepted a request for nodes. */
    boolean scaleUp(List<PendingPod> pods) {
        Map<PodEquivalenceKey, PodGroup> byKey = new LinkedHashMap<>();
        pods.forEach(pod -> byKey.computeIfAbsent(pod.key, unseen -> new PodGroup(pod.pod))
                .members
                .add(pod));
        List<PodGroup> podGroups = List.copyOf(byKey.values());
        Capacity used = capacityInUse();
        List<Candidate> candidates = new ArrayList<>();
        for (NodeGroupState group : context.snapshot.groups()) {
            String skipReason = skipReason(group, used);
            if (skipReason == null) {
                candidates.add(new Candidate(group, new BitSet()));
            } else {
                List<String> reasons = List.of(skipReason);
                podGroups.forEach(podGroup -> podGroup.reasons.add(reasons, 1));
            }
        }
        matchPods(candidates, podGroups);
        candidates.removeIf(candidate -> candidate.podGroups().isEmpty());
        Map<ExpansionOption, List<NodeGroupState>> groupsByOption = new LinkedHashMap<>();
        for (Candidate candidate : candidates) {
            List<NodeGroupState> groups = withSimilar(candidate, candidates);
            List<List<Pod>> fitting = candidate.podGroups().stream()
                    .mapToObj(i -> podGroups.get(i).pods())
                    .toList();
            ExpansionOption option = BinpackingEstimator.estimate(
                    context.sandbox,
                    candidate.group(),
                    context.templates.of(candidate.group()),
                    fitting,
                    maxNewNodes(groups));
            if (option.nodeCount() > 0) {
                groupsByOption.put(option, groups);
            }
        }
        ExpansionOption best = choose(List.copyOf(groupsByOption.keySet()));
        if (best == null) {
            podGroups.forEach(this::reportNoScaleUp);
            context.templates.retryInOtherZones();
            return false;
        }
        List<NodeGroupState> groups = groupsByOption.get(best);
        if (groups == null) {
            throw new IllegalStateException("an expander chose an option that it was not given, for "
                    + best.group().name());
        }
        int count = Math.min(
                best.nodeCount(), context.options.resourceLimiter.nodesAllowed(used, Capacity.of(best.template())));
        return execute(ScaleUpInfo.balanced(groups, count), best.pods());
    }

    /** Grows the groups that are below their {@code minSize}. Returns whether the cloud accepted any request. */
    boolean scaleUpToMinSizes() {
        boolean accepted = false;
        for (NodeGroupState group : context.snapshot.groups()) {
            int size = group.totalSize();
            if (size < group.spec.minSize() && skipReason(group, capacityInUse()) == null) {
                int allowed = context.options.resourceLimiter.nodesAllowed(capacityInUse(), nodeCapacityOf(group));
                if (options.maxNodesTotal() > 0) {
                    // Upstream compares only this group's size with max-nodes-total here.
                    allowed = Math.min(allowed, options.maxNodesTotal() - size);
                }
                int count = Math.min(group.spec.minSize() - size, allowed);
                List<NodeGroupState> zones = context.snapshot.groups().stream()
                        .filter(each -> each.spec.equals(group.spec) && skipReason(each, capacityInUse()) == null)
                        .toList();
                for (ScaleUpInfo share : ScaleUpInfo.balanced(zones, count)) {
                    accepted |= request(share);
                }
            }
        }
        return accepted;
    }

    private Capacity capacityInUse() {
        Capacity used = context.snapshot.ungroupedCapacity();
        for (NodeGroupState group : context.snapshot.groups()) {
            used = used.plus(nodeCapacityOf(group), group.targetSize());
        }
        return used;
    }

    private Capacity nodeCapacityOf(NodeGroupState group) {
        return Capacity.of(context.templates.of(group).node());
    }

    /** Returns why the group cannot be scaled up, or null if it can. */
    private @Nullable String skipReason(NodeGroupState group, Capacity used) {
        if (!context.clusterState.isHealthy(group)) {
            return "not ready for scale-up";
        }
        if (group.backoffEnd > context.now()) {
            context.schedulePass(
                    group.backoffEnd,
                    context.cloud.refusesForGood(group.spec.name(), group.zone) ? Urgency.IDLE : Urgency.WORK);
            return "in backoff after failed scale-up";
        }
        if (group.headroom() == 0) {
            return "max node group size reached";
        }
        List<String> exceeded = context.options.resourceLimiter.exceeded(used, nodeCapacityOf(group));
        return exceeded.isEmpty() ? null : "max cluster " + String.join(", ", exceeded) + " limit reached";
    }

    /** Tries each pod group on a new node of each candidate. Most pods can be tried with all those nodes in place. */
    private void matchPods(List<Candidate> candidates, List<PodGroup> podGroups) {
        Sandbox sandbox = context.sandbox;
        int mark = sandbox.mark();
        List<NodeInfo> newNodes = candidates.stream().map(this::addNewNode).toList();
        BitSet dependent = new BitSet();
        for (int i = 0; i < podGroups.size(); i++) {
            PodGroup podGroup = podGroups.get(i);
            if (!sandbox.judgesEachNodeAlone(podGroup.sample)) {
                dependent.set(i);
                continue;
            }
            for (int k = 0; k < candidates.size(); k++) {
                match(candidates.get(k), newNodes.get(k), podGroup, i);
            }
        }
        sandbox.undo(mark);
        for (Candidate candidate : dependent.isEmpty() ? List.<Candidate>of() : candidates) {
            NodeInfo newNode = addNewNode(candidate);
            dependent.stream().forEach(i -> match(candidate, newNode, podGroups.get(i), i));
            sandbox.undo(mark);
        }
    }

    private NodeInfo addNewNode(Candidate candidate) {
        return context.templates.of(candidate.group()).addTo(context.sandbox, "fresh");
    }

    private void match(Candidate candidate, NodeInfo newNode, PodGroup podGroup, int position) {
        PluginRejection rejection = context.sandbox.whyNot(podGroup.sample, newNode);
        if (rejection == null) {
            podGroup.schedulable = true;
            candidate.podGroups().set(position);
        } else {
            podGroup.reasons.add(rejection.reasons(), 1);
        }
    }

    /** Returns the candidate's group, followed by the similar groups that share its scale-up. */
    private List<NodeGroupState> withSimilar(Candidate candidate, List<Candidate> candidates) {
        List<NodeGroupState> groups = new ArrayList<>(List.of(candidate.group()));
        NodeGroupComparator comparator = context.options.comparator;
        NodeGroupState own = candidate.group();
        for (Candidate other : comparator.enabled() || !own.zone.isEmpty() ? candidates : List.<Candidate>of()) {
            // GKE balances the zones of one pool without being asked to.
            if (!other.equals(candidate)
                    && candidate.podGroups().stream().allMatch(other.podGroups()::get)
                    && (other.group().spec.equals(own.spec)
                            || (comparator.enabled()
                                    && comparator.areSimilar(
                                            context.templates.of(own), context.templates.of(other.group()))))) {
                groups.add(other.group());
            }
        }
        return groups;
    }

    private int maxNewNodes(List<NodeGroupState> groups) {
        Set<NodeGroup> counted = new HashSet<>();
        int limit = 0;
        for (NodeGroupState group : groups) {
            limit += counted.add(group.spec) ? group.headroom() : 0;
        }
        if (options.maxNodesPerScaleUp() > 0) {
            limit = Math.min(limit, options.maxNodesPerScaleUp());
        }
        if (options.maxNodesTotal() > 0) {
            int upcoming = context.snapshot.groups().stream()
                    .mapToInt(NodeGroupState::upcoming)
                    .sum();
            limit = Math.min(limit, options.maxNodesTotal() - context.snapshot.readyCount() - upcoming);
        }
        return limit;
    }

    private @Nullable ExpansionOption choose(List<ExpansionOption> all) {
        List<ExpansionOption> remaining = all;
        for (Expander expander : context.expanders) {
            remaining = remaining.isEmpty() ? remaining : expander.best(remaining);
            if (remaining.size() == 1) {
                break;
            }
        }
        return remaining.isEmpty() ? null : context.actor.random().pick(remaining);
    }

    private void reportNoScaleUp(PodGroup podGroup) {
        if (podGroup.schedulable) {
            podGroup.pods()
                    .forEach(pod -> context.unschedulable.note(
                            pod, "fits a new node, but max-nodes-total or the expander allows none"));
            return;
        }
        StringJoiner reasons = new StringJoiner(", ");
        podGroup.reasons.byReason().forEach((reason, count) -> reasons.add(count + " " + reason));
        context.unschedulable.notTriggered(podGroup.members, reasons.toString());
    }

    private boolean execute(List<ScaleUpInfo> scaleUps, List<Pod> pods) {
        StringJoiner message = new StringJoiner(" ", "pod triggered scale-up: [", "]");
        for (ScaleUpInfo scaleUp : scaleUps) {
            context.unschedulable.setCauseTo(pods.get(0));
            if (!request(scaleUp)) {
                String note = "needs a node of the group " + scaleUp.group().name() + ", which the cloud refused";
                pods.forEach(pod -> context.unschedulable.note(pod, note));
                return false;
            }
            message.add(scaleUp.toString());
        }
        String text = message.toString();
        pods.forEach(pod -> context.unschedulable.triggered(pod, text));
        return true;
    }

    private boolean request(ScaleUpInfo scaleUp) {
        NodeGroupState group = scaleUp.group();
        String sizes = scaleUp.to() + " instead of " + scaleUp.from() + " (max: " + group.spec.maxSize() + ")";
        context.events.status("ScaledUpGroup", "Scale-up: setting group " + group.name() + " size to " + sizes);
        long cause = context.actor.cause();
        if (context.cloud.request(group.spec.name(), group.zone, scaleUp.to() - scaleUp.from())
                != Cloud.Answer.ACCEPTED) {
            context.events.statusWarning(
                    "FailedToScaleUpGroup", "Scale-up failed for group " + group.name() + ": out of stock");
            context.clusterState.backOff(group);
            return false;
        }
        group.requestedIncrease += scaleUp.to() - scaleUp.from();
        group.requestedAt = context.now();
        group.requestCause = cause;
        group.extendCooldown(context.now() + context.options.delays.afterAdd());
        context.events.status("ScaledUpGroup", "Scale-up: group " + group.name() + " size set to " + sizes);
        context.clusterChanged();
        return true;
    }
}
