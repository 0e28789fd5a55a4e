package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.plugins.descheduler.BalanceStrategy;
import io.towtank.plugins.descheduler.Pass;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Evicts the pods of one owner that exceed their node's even share. */
final class RemoveDuplicates implements BalanceStrategy<RemoveDuplicates.Args> {
    record Args(Optional<Namespaces> namespaces, List<String> excludeOwnerKinds) implements ScopedArgs {
        Args {
            Validation.checkScope(namespaces, Optional.empty());
        }
    }

    private record GroupKey(String namespace, String kind, String name, List<String> images) {}

    /** The evictable pods that have one owner and the same images. */
    private static final class Group {
        final GroupKey key;
        final List<String> nodeOfEachPod = new ArrayList<>();

        /** Holds all but one of the group's pods on each node, in reverse eviction order. */
        final Map<String, List<Pod>> duplicates = new LinkedHashMap<>(0);

        Group(GroupKey key) {
            this.key = key;
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void balance(Args args, Pass pass) {
        Map<Set<NodeConstraints>, Integer> targetCounts = new HashMap<>();
        for (Group group : groups(args, pass)) {
            Set<NodeConstraints> constraints = new LinkedHashSet<>();
            group.duplicates.values().forEach(pods -> pods.forEach(pod -> constraints.add(NodeConstraints.of(pod))));
            int targetNodeCount = constraints.isEmpty()
                    ? 0
                    : targetCounts.computeIfAbsent(constraints, unseen -> countTargets(unseen, pass));
            if (targetNodeCount >= 2) {
                evictDuplicates(group, targetNodeCount, pass);
            }
        }
    }

    private static Collection<Group> groups(Args args, Pass pass) {
        Predicate<Pod> counted = pod -> !pod.meta().owners().isEmpty()
                && args.selects(pod)
                && !Pods.hasOwnerOfKind(pod, args.excludeOwnerKinds())
                && pass.passesFilters(pod)
                && pass.passesPreEvictionFilters(pod);
        Map<GroupKey, Group> groups = new LinkedHashMap<>();
        for (Node node : pass.nodes()) {
            List<Pod> pods = pass.podsOn(node, counted);
            Collections.reverse(pods);
            Set<List<GroupKey>> seen = new HashSet<>();
            for (Pod pod : pods) {
                List<GroupKey> keys = keysOf(pod);
                boolean duplicate = !seen.add(keys);
                for (GroupKey key : keys) {
                    Group group = groups.computeIfAbsent(key, Group::new);
                    group.nodeOfEachPod.add(node.name());
                    if (duplicate) {
                        group.duplicates
                                .computeIfAbsent(node.name(), name -> new ArrayList<>())
                                .add(pod);
                    }
                }
            }
        }
        return groups.values();
    }

    private static List<GroupKey> keysOf(Pod pod) {
        List<String> images = new ArrayList<>(1);
        pod.spec().containers().forEach(container -> images.add(container.image()));
        Collections.sort(images);
        List<GroupKey> keys = new ArrayList<>(1);
        for (Owner owner : pod.meta().owners()) {
            keys.add(new GroupKey(pod.namespace(), owner.kind(), owner.name(), images));
        }
        if (keys.size() > 1) {
            keys.sort(Comparator.comparing(GroupKey::kind).thenComparing(GroupKey::name));
        }
        return keys;
    }

    /** Like upstream, this ignores free resources and {@code spec.unschedulable}. */
    private static int countTargets(Set<NodeConstraints> constraints, Pass pass) {
        Set<String> targets = new HashSet<>();
        for (NodeConstraints each : constraints) {
            List<Node> nodes = each.filter(pass.nodes());
            if (nodes.size() > 1) {
                nodes.forEach(node -> targets.add(node.name()));
            }
        }
        return targets.size();
    }

    private static void evictDuplicates(Group group, int targetNodeCount, Pass pass) {
        GroupKey key = group.key;
        int size = group.nodeOfEachPod.size();
        int evenShare = (size + targetNodeCount - 1) / targetNodeCount;
        Map<String, Integer> podsByNode = new HashMap<>();
        group.nodeOfEachPod.forEach(node -> podsByNode.merge(node, 1, Integer::sum));
        // Equivalent pods share a predicate, since the loop detector evaluates every distinct one.
        Map<NodeConstraints, Predicate<Node>> destinations = new HashMap<>();
        Function<NodeConstraints, Predicate<Node>> destinationsFor =
                each -> other -> podsByNode.getOrDefault(other.name(), 0) < evenShare && each.admits(other);
        group.duplicates.forEach((node, pods) -> {
            int onNode = pods.size() + 1;
            Supplier<String> why = () -> onNode + " of the " + size + " pods of " + key.kind() + " " + key.name()
                    + " are on its node, whose share among " + targetNodeCount + " nodes is " + evenShare;
            for (int i = pods.size() - 1; i >= evenShare - 1; i--) {
                NodeConstraints constraints = NodeConstraints.of(pods.get(i));
                pass.evict(pods.get(i), why).towards(destinations.computeIfAbsent(constraints, destinationsFor));
            }
        });
    }
}
