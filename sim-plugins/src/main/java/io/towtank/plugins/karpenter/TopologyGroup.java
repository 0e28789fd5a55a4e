package io.towtank.plugins.karpenter;

import io.towtank.core.model.Counts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The counts of one topology rule in one simulation, and the domains that they allow a pod. */
final class TopologyGroup {
    final TopologyRule rule;

    private final SharedCounts shared;
    /** For a rule by host, the changes to the shared counts; for any other, the count of each known domain. */
    private final Map<String, Integer> counts;

    /** Whether each domain is allowed for the pod last asked about, while no count has changed. */
    private final Map<String, Boolean> verdicts = new HashMap<>(4);

    private @Nullable PodData askedAbout;
    private int total;

    /** Leaves out the pods that are being planned and the nodes that are being removed. */
    TopologyGroup(SharedCounts shared, Map<PodData, List<StateNode>> leaving, List<StateNode> removed) {
        this.shared = shared;
        rule = shared.rule;
        counts = rule.isByHost() ? new HashMap<>() : new TreeMap<>(shared.pods);
        total = shared.total;
        leaving.forEach((pod, nodes) -> {
            if (shared.inverse ? pod.inverseRules.contains(shared) : selects(pod)) {
                nodes.forEach(node -> add(rule.domainOf(node), -1));
            }
        });
        if (!rule.isByHost()) {
            Map<String, Integer> sources = new TreeMap<>(shared.sources);
            for (StateNode node : removed) {
                String domain = rule.domainOf(node);
                if (domain != null) {
                    Counts.add(sources, domain, -1);
                }
            }
            counts.values().removeIf(count -> count <= 0);
            sources.keySet().forEach(domain -> counts.putIfAbsent(domain, 0));
        }
    }

    boolean selects(PodData pod) {
        return rule.selects(pod.namespace, pod.labels);
    }

    void add(@Nullable String domain, int pods) {
        if (domain != null) {
            counts.merge(domain, pods, Integer::sum);
            total += pods;
            askedAbout = null;
        }
    }

    /** Counts a pod of a claim. While its domain is open, anti-affinity counts it in each, and other rules in none. */
    void add(ValueSet domains) {
        if (!domains.complement()
                && (rule.type() == TopologyRule.Type.ANTI_AFFINITY
                        || domains.values().size() == 1)) {
            domains.values().forEach(domain -> add(domain, 1));
        }
    }

    boolean allows(PodData pod, @Nullable String domain) {
        if (domain == null || rule.isByHost()) {
            return domain != null && countAllows(pod, domain);
        }
        if (!pod.equals(askedAbout)) {
            askedAbout = pod;
            verdicts.clear();
        }
        return verdicts.computeIfAbsent(domain, absent -> counts.containsKey(domain) && countAllows(pod, domain));
    }

    private boolean countAllows(PodData pod, String domain) {
        int count = counts.getOrDefault(domain, 0) + (rule.isByHost() ? shared.pods.getOrDefault(domain, 0) : 0);
        return switch (rule.type()) {
            case SPREAD -> count + (selects(pod) ? 1 : 0) - leastCount(pod) <= rule.maxSkew();
            case AFFINITY -> count > 0 || isFirst(pod);
            case ANTI_AFFINITY -> count <= 0;
        };
    }

    /** Those of a claim's domains that are allowed. A spread rule allows only the emptiest of them. */
    List<String> allowed(PodData pod, ValueSet domains) {
        List<String> allowed = new ArrayList<>();
        int fewest = Integer.MAX_VALUE;
        for (Map.Entry<String, Integer> each : counts.entrySet()) {
            int count = rule.type() == TopologyRule.Type.SPREAD ? each.getValue() : 0;
            if (count <= fewest && domains.has(each.getKey()) && allows(pod, each.getKey())) {
                if (count < fewest) {
                    allowed.clear();
                }
                fewest = count;
                allowed.add(each.getKey());
            }
        }
        return allowed;
    }

    /** Whether the pod fixes its claim to a single one of the allowed domains. */
    boolean picksOne(PodData pod) {
        return rule.type() == TopologyRule.Type.SPREAD || (rule.type() == TopologyRule.Type.AFFINITY && isFirst(pod));
    }

    /** A pod that selects itself may go anywhere while no domain that it can use has a match. */
    private boolean isFirst(PodData pod) {
        if (!selects(pod) || rule.isByHost()) {
            return selects(pod) && total <= 0;
        }
        ValueSet usable = pod.strictRequirements.get(rule.key());
        return counts.entrySet().stream().noneMatch(each -> each.getValue() > 0 && usable.has(each.getKey()));
    }

    private int leastCount(PodData pod) {
        if (rule.isByHost()) {
            return 0;
        }
        ValueSet usable = pod.strictRequirements.get(rule.key());
        int least = Integer.MAX_VALUE;
        int domains = 0;
        for (Map.Entry<String, Integer> each : counts.entrySet()) {
            if (usable.has(each.getKey())) {
                least = Math.min(least, each.getValue());
                domains++;
            }
        }
        return domains < rule.minDomains() ? 0 : least;
    }

    String describeRefusal(PodData pod, ValueSet domains) {
        String shown = rule.isByHost()
                ? ""
                : counts.entrySet().stream()
                        .limit(25)
                        .map(each -> each.getKey() + ": " + each.getValue())
                        .collect(Collectors.joining(" ", "counts = ", ", "));
        return "unsatisfiable topology constraint for " + rule.type() + ", key=" + rule.key() + " (" + shown
                + "podDomains = " + rule.key() + " " + pod.strictRequirements.get(rule.key()) + ", nodeDomains = "
                + rule.key() + " " + domains + ")";
    }
}
