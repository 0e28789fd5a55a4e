package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.Node;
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

/** Evicts the pods of one owner that a node holds beyond its even share. */
final class RemoveDuplicates implements BalanceStrategy<RemoveDuplicates.Args> {
    record Args(Optional<Namespaces> namespaces, List<String> excludeOwnerKinds) implements Scoped {
        Args {
            Checks.scope(namespaces, Optional.empty());
        }
    }

    private record GroupKey(String namespace, String kind, String name, List<String> images) {}

    /** The evictable pods that have one owner and the same images. */
    private static final class Group {
        final GroupKey key;
        final List<String> nodeOfEachPod = new ArrayList<>();

        /** By node: every pod but one of those that are alike, the first to go last. */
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
        Map<Set<Eligibility>, Integer> targetCounts = new HashMap<>();
        for (Group group : groups(args, pass)) {
            Set<Eligibility> kinds = new LinkedHashSet<>();
            group.duplicates
                    .values()
                    .forEach(pods -> pods.forEach(pod -> kinds.add(Eligibility.of(pod.spec(), true, true))));
            int targets =
                    kinds.isEmpty() ? 0 : targetCounts.computeIfAbsent(kinds, unseen -> countTargets(unseen, pass));
            if (targets >= 2) {
                thinOut(group, targets, pass);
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
        pod.meta()
                .owners()
                .forEach(owner -> keys.add(new GroupKey(pod.namespace(), owner.kind(), owner.name(), images)));
        if (keys.size() > 1) {
            keys.sort(Comparator.comparing(GroupKey::kind).thenComparing(GroupKey::name));
        }
        return keys;
    }

    /** Neither a cordon without its taint nor a lack of room rules out a target. */
    private static int countTargets(Set<Eligibility> kinds, Pass pass) {
        Set<String> targets = new HashSet<>();
        for (Eligibility kind : kinds) {
            List<Node> nodes = kind.among(pass.nodes());
            if (nodes.size() > 1) {
                nodes.forEach(node -> targets.add(node.name()));
            }
        }
        return targets.size();
    }

    private static void thinOut(Group group, int targets, Pass pass) {
        GroupKey key = group.key;
        int size = group.nodeOfEachPod.size();
        int share = (size + targets - 1) / targets;
        Map<String, Integer> held = new HashMap<>();
        group.nodeOfEachPod.forEach(node -> held.merge(node, 1, Integer::sum));
        // Pods that are alike share one aim, since each replacement is held against every distinct one.
        Map<Eligibility, Predicate<Node>> aims = new HashMap<>();
        Function<Eligibility, Predicate<Node>> aimOf =
                kind -> other -> held.getOrDefault(other.name(), 0) < share && kind.admits(other);
        group.duplicates.forEach((node, pods) -> {
            int here = pods.size() + 1;
            Supplier<String> why = () -> here + " of the " + size + " pods of " + key.kind() + " " + key.name()
                    + " are on its node, whose share among " + targets + " nodes is " + share;
            for (int i = pods.size() - 1; i >= share - 1; i--) {
                Eligibility eligibility = Eligibility.of(pods.get(i).spec(), true, true);
                pass.evict(pods.get(i), why).towards(aims.computeIfAbsent(eligibility, aimOf));
            }
        });
    }
}
