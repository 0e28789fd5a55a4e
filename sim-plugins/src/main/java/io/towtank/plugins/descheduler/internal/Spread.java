package io.towtank.plugins.descheduler.internal;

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

/** The pods of one spread constraint by domain, and the moves that upstream would make to level them. */
final class Spread {
    /** The nodes that pass a constraint's inclusion policies and have its key, and the values that they give it. */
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
    private final Map<String, List<Pod>> pods;
    private final int maxSkew;
    private final int total;
    private final int emptyDomains;
    private final double mean;

    /** The pods are by domain, and may be in domains that are not eligible. */
    Spread(Domains domains, Map<String, List<Pod>> pods, int maxSkew) {
        this.domains = domains;
        this.pods = pods;
        this.maxSkew = maxSkew;
        int sum = 0;
        int empty = domains.values().size();
        for (Map.Entry<String, List<Pod>> domain : pods.entrySet()) {
            sum += domain.getValue().size();
            empty -= domains.values().contains(domain.getKey()) ? 1 : 0;
        }
        this.total = sum;
        this.emptyDomains = empty;
        this.mean = (double) sum / (pods.size() + empty);
    }

    /** Without {@code needsFit}, a pod is moved even if it fits no domain that is below the mean. */
    List<Move> moves(Pass pass, boolean needsFit) {
        List<Map.Entry<String, List<Pod>>> filled = new ArrayList<>(pods.entrySet());
        pass.random().shuffle(filled);
        filled.sort(Comparator.comparingInt(domain -> domain.getValue().size()));
        // Empty domains are all alike, and no more of them can be filled than there are pods.
        int empty = Math.min(emptyDomains, total + 1);
        int[] sizes = new int[empty + filled.size()];
        for (int i = 0; i < filled.size(); i++) {
            sizes[empty + i] = filled.get(i).getValue().size();
        }
        if (filled.isEmpty() || sizes[sizes.length - 1] - sizes[0] <= maxSkew) {
            return List.of();
        }
        int[] leaving = level(sizes.clone());
        Predicate<Node> below = belowTheMean();
        Predicate<Pod> fits = pass.fitsAnother(domains.nodes(), below);
        List<Move> moves = new ArrayList<>();
        for (int j = empty; j < sizes.length; j++) {
            if (leaving[j] > 0) {
                Map.Entry<String, List<Pod>> domain = filled.get(j - empty);
                Supplier<String> why = reason(domains.key(), domain.getKey(), sizes[j], sizes[0], maxSkew);
                for (Pod pod : firstToGo(domain.getValue(), fits, pass).subList(0, leaving[j])) {
                    if (!needsFit || fits.test(pod)) {
                        moves.add(new Move(pod, why, below));
                    }
                }
            }
        }
        return moves;
    }

    /** How many pods leave each domain, of sizes that are in rising order. */
    private int[] level(int[] sizes) {
        int[] leaving = new int[sizes.length];
        int i = 0;
        int j = sizes.length - 1;
        while (i < j) {
            if (sizes[j] <= mean) {
                j--;
            }
            double spare = Math.min(Math.ceil(sizes[j] - mean), Math.ceil(mean - sizes[i]));
            int count = (int) Math.min(spare, Math.ceil((sizes[j] - sizes[i] - maxSkew) / 2.0));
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

    /** It outlives the pass, so it holds no pod. */
    private Predicate<Node> belowTheMean() {
        Set<String> full = new HashSet<>();
        pods.forEach((domain, held) -> {
            if (held.size() >= mean) {
                full.add(domain);
            }
        });
        String key = domains.key();
        Set<String> eligible = domains.values();
        return node -> eligible.contains(node.labels().get(key))
                && !full.contains(node.labels().get(key));
    }

    /** Upstream means to spare the highest priority, but takes it first. */
    private static List<Pod> firstToGo(List<Pod> pods, Predicate<Pod> fits, Pass pass) {
        Set<Key<Pod>> stuck = new HashSet<>();
        for (Pod pod : pods) {
            if (!fits.test(pod)) {
                stuck.add(pod.key());
            }
        }
        pass.sort(
                pods,
                Comparator.<Pod, Boolean>comparing(pod -> stuck.contains(pod.key()))
                        .thenComparing(Spread::choosesNodes)
                        .thenComparingLong(pod -> -(long) pod.spec().priority()));
        return pods;
    }

    private static boolean choosesNodes(Pod pod) {
        return !pod.spec().nodeAffinity().nodeSelector().isEverything()
                || pod.specFields().object("affinity").has("nodeAffinity");
    }

    private static Supplier<String> reason(String key, String domain, int size, int least, int maxSkew) {
        return () -> key + "=" + domain + " holds " + size + " of its kind and another holds " + least
                + ", which is beyond the maxSkew of " + maxSkew;
    }
}
