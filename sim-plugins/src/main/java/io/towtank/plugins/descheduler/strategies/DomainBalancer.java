package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.plugins.descheduler.Pass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Computes the evictions that upstream would make to balance the domains of one topology spread constraint. */
final class DomainBalancer {
    /** Holds a topology key, the eligible nodes that have that label, and the values that it takes. */
    record Domains(String key, List<Node> nodes, Set<String> values) {
        static Domains of(String key, List<Node> eligible) {
            List<Node> nodes = new ArrayList<>();
            Set<String> values = new HashSet<>();
            for (Node node : eligible) {
                String value = node.labels().get(key);
                if (value != null) {
                    nodes.add(node);
                    values.add(value);
                }
            }
            return new Domains(key, nodes, values);
        }
    }

    record Move(Pod pod, Supplier<String> why, Predicate<Node> towards) {}

    private final Domains domains;
    private final Map<String, List<Pod>> podsByDomain;
    private final int maxSkew;
    private final int total;
    private final int emptyDomains;
    private final double mean;

    /** The map is keyed by domain, and may include domains that are not eligible. */
    DomainBalancer(Domains domains, Map<String, List<Pod>> podsByDomain, int maxSkew) {
        this.domains = domains;
        this.podsByDomain = podsByDomain;
        this.maxSkew = maxSkew;
        int sum = 0;
        int empty = domains.values().size();
        for (Map.Entry<String, List<Pod>> domain : podsByDomain.entrySet()) {
            sum += domain.getValue().size();
            empty -= domains.values().contains(domain.getKey()) ? 1 : 0;
        }
        this.total = sum;
        this.emptyDomains = empty;
        this.mean = (double) sum / (podsByDomain.size() + empty);
    }

    /** Without {@code nodeFit}, a pod is moved even if it fits no domain that is below the mean. */
    List<Move> moves(Pass pass, boolean nodeFit) {
        List<Map.Entry<String, List<Pod>>> nonEmpty = new ArrayList<>(podsByDomain.entrySet());
        pass.random().shuffle(nonEmpty);
        nonEmpty.sort(Comparator.comparingInt(domain -> domain.getValue().size()));
        // Empty domains are all alike, and no more of them can be filled than there are pods.
        int empty = Math.min(emptyDomains, total + 1);
        int[] sizes = new int[empty + nonEmpty.size()];
        for (int i = 0; i < nonEmpty.size(); i++) {
            sizes[empty + i] = nonEmpty.get(i).getValue().size();
        }
        if (nonEmpty.isEmpty() || sizes[sizes.length - 1] - sizes[0] <= maxSkew) {
            return List.of();
        }
        int[] leaving = balance(sizes.clone());
        Predicate<Node> below = belowTheMean();
        Predicate<Pod> fits = pass.fitsAnother(domains.nodes(), below);
        List<Move> moves = new ArrayList<>();
        for (int j = empty; j < sizes.length; j++) {
            if (leaving[j] > 0) {
                Map.Entry<String, List<Pod>> domain = nonEmpty.get(j - empty);
                Supplier<String> why = reason(domains.key(), domain.getKey(), sizes[j], sizes[0], maxSkew);
                for (Pod pod : inEvictionOrder(domain.getValue(), fits, pass).subList(0, leaving[j])) {
                    if (!nodeFit || fits.test(pod)) {
                        moves.add(new Move(pod, why, below));
                    }
                }
            }
        }
        return moves;
    }

    /** Returns how many pods leave each domain. The sizes must be in ascending order. */
    private int[] balance(int[] sizes) {
        int[] leaving = new int[sizes.length];
        int i = 0;
        int j = sizes.length - 1;
        while (i < j) {
            if (sizes[j] <= mean) {
                j--;
            }
            double movable = Math.min(Math.ceil(sizes[j] - mean), Math.ceil(mean - sizes[i]));
            int count = (int) Math.min(movable, Math.ceil((sizes[j] - sizes[i] - maxSkew) / 2.0));
            if (count <= 0) {
                i++;
            } else {
                leaving[j] += count;
                sizes[j] -= count;
                sizes[i] += count;
            }
        }
        return leaving;
    }

    /** The predicate outlives the pass, so it must not capture pods. */
    private Predicate<Node> belowTheMean() {
        Set<String> atOrAboveMean = new HashSet<>();
        podsByDomain.forEach((domain, inDomain) -> {
            if (inDomain.size() >= mean) {
                atOrAboveMean.add(domain);
            }
        });
        String key = domains.key();
        Set<String> eligible = domains.values();
        return node -> eligible.contains(node.labels().get(key))
                && !atOrAboveMean.contains(node.labels().get(key));
    }

    /** Upstream intends to evict the highest priority last, but in fact evicts it first. */
    private static List<Pod> inEvictionOrder(List<Pod> pods, Predicate<Pod> fits, Pass pass) {
        Set<Key<Pod>> fitNowhere = new HashSet<>();
        for (Pod pod : pods) {
            if (!fits.test(pod)) {
                fitNowhere.add(pod.key());
            }
        }
        pass.sort(
                pods,
                Comparator.<Pod, Boolean>comparing(pod -> fitNowhere.contains(pod.key()))
                        .thenComparing(DomainBalancer::hasNodeSelectorOrAffinity)
                        .thenComparingLong(pod -> -(long) pod.spec().priority()));
        return pods;
    }

    private static boolean hasNodeSelectorOrAffinity(Pod pod) {
        return !pod.spec().nodeAffinity().nodeSelector().isEverything()
                || pod.specFields().object("affinity").has("nodeAffinity");
    }

    private static Supplier<String> reason(String key, String domain, int size, int smallest, int maxSkew) {
        return () -> key + "=" + domain + " holds " + size + " of its kind and another holds " + smallest
                + ", which is beyond the maxSkew of " + maxSkew;
    }
}
