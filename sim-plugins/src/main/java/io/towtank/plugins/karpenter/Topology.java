package io.towtank.plugins.karpenter;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.Taint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The topology rules of one simulation, which count each pod as it is placed. */
final class Topology {
    private final Rng random;
    private final List<StateNode> removed;
    private final Map<PodData, List<StateNode>> leavingActive = new LinkedHashMap<>();
    private final Map<PodData, List<StateNode>> leaving = new LinkedHashMap<>();
    private final Map<SharedCounts, TopologyGroup> groups = new HashMap<>();
    private final RuleIndex counting = new RuleIndex();
    private final Set<SharedCounts> registered = new HashSet<>();
    private final RuleIndex inverseOfBatch = new RuleIndex();
    private final Map<PodData, List<TopologyGroup>> constraints = new HashMap<>();
    private int draws;

    Topology(Rng random, List<StateNode> removed) {
        this.random = random;
        this.removed = removed;
    }

    /** Takes a pod that is to be planned off its present node. All such calls come before any other. */
    void exclude(PodData pod, StateNode node, boolean active) {
        leaving.computeIfAbsent(pod, absent -> new ArrayList<>()).add(node);
        if (active) {
            leavingActive.computeIfAbsent(pod, absent -> new ArrayList<>()).add(node);
        }
    }

    /** Starts to count for the rules of a pod that is to be planned. */
    void register(PodData pod) {
        pod.rules.forEach(this::group);
        for (SharedCounts counts : pod.inverseRules) {
            if (registered.add(counts)) {
                inverseOfBatch.add(counts);
            }
        }
    }

    private TopologyGroup group(SharedCounts shared) {
        return groups.computeIfAbsent(shared, absent -> {
            TopologyGroup group = new TopologyGroup(shared, shared.inverse ? leaving : leavingActive, removed);
            if (!shared.inverse) {
                counting.add(shared);
            }
            return group;
        });
    }

    /** The pod's own rules, and the anti-affinities of others that select it. */
    List<TopologyGroup> constraintsOn(PodData pod) {
        return constraints.computeIfAbsent(pod, absent -> {
            Set<SharedCounts> all = new LinkedHashSet<>(pod.rules);
            all.addAll(pod.repelledBy());
            all.addAll(inverseOfBatch.selecting(pod));
            List<TopologyGroup> found = new ArrayList<>(all.size());
            all.forEach(shared -> found.add(group(shared)));
            return found;
        });
    }

    String pick(List<String> domains) {
        if (domains.size() == 1) {
            return domains.get(0);
        }
        draws++;
        return random.pick(domains);
    }

    /** How often chance has chosen among equal domains. */
    int draws() {
        return draws;
    }

    void record(PodData pod, StateNode node) {
        forEachCounting(pod, group -> group.add(group.rule.domainOf(node), 1));
    }

    void record(PodData pod, List<Taint> taints, Requirements claim, String hostname) {
        forEachCounting(pod, group -> {
            if (group.rule.covers(taints, claim)) {
                group.add(group.rule.isByHost() ? ValueSet.in(List.of(hostname)) : claim.get(group.rule.key()));
            }
        });
    }

    private void forEachCounting(PodData pod, Consumer<TopologyGroup> action) {
        counting.selecting(pod).forEach(shared -> action.accept(group(shared)));
        pod.inverseRules.forEach(shared -> action.accept(group(shared)));
    }
}
