package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.internal.text.Words;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Position;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.internal.support.Parallel;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Takes each node, zone or other part from a cluster in turn, always from the same start. */
final class Outages {
    private static final String NODE = "node";
    private static final String ZONE = "zone";
    private static final String GROUP = "group";
    private static final long HEAP_FOR_A_POD = 8 << 10;
    private static final int MOST_WARNINGS = 200;

    private final Scenario scenario;
    private final String part;
    private final boolean drains;
    private final long seed;

    /** What the cluster says before any loss. It holds on to no simulation. */
    private record Plan(
            Map<String, List<String>> nodesByLoss, Map<String, String> sameAs, Set<String> warnings, int pods) {}

    Outages(Scenario scenario, long seed, String part, boolean drains) {
        this.scenario = scenario;
        this.seed = seed;
        this.part = part;
        this.drains = drains;
    }

    /** For 0 threads it chooses their number itself. */
    Survival run(int threads, DoubleConsumer progress) {
        Plan plan = plan();
        List<String> played = new ArrayList<>(plan.nodesByLoss().keySet());
        played.removeIf(plan.sameAs()::containsKey);
        Map<String, Loss> losses = new TreeMap<>();
        Parallel.inOrder(
                played.size(),
                threads > 0 ? threads : threadsFor(plan),
                index -> play(played.get(index), plan),
                outcome -> {
                    losses.put(outcome.loss().lost(), outcome.loss());
                    plan.warnings().addAll(outcome.warnings());
                    progress.accept((double) losses.size() / played.size());
                    return true;
                });
        plan.sameAs().forEach((lost, twin) -> {
            Loss same = Objects.requireNonNull(losses.get(twin));
            List<String> nodes = Objects.requireNonNull(plan.nodesByLoss().get(lost));
            losses.put(lost, new Loss(lost, List.copyOf(nodes), same.survived(), same.workloads(), twin));
        });
        List<String> warnings =
                new ArrayList<>(plan.warnings().stream().limit(MOST_WARNINGS).toList());
        if (plan.warnings().size() > MOST_WARNINGS) {
            warnings.add("there were more warnings than these " + MOST_WARNINGS);
        }
        return new Survival(
                Answers.head("Survival", scenario, seed), List.copyOf(losses.values()), List.copyOf(warnings));
    }

    private Outage.Outcome play(String lost, Plan plan) {
        List<String> nodes = Objects.requireNonNull(plan.nodesByLoss().get(lost));
        return new Outage(Baseline.of(scenario, seed), nodes, drains).play(lost);
    }

    private static int threadsFor(Plan plan) {
        Runtime runtime = Runtime.getRuntime();
        long copies = runtime.maxMemory() / 2 / (HEAP_FOR_A_POD * Math.max(1, plan.pods()));
        return (int) Math.max(1, Math.min(runtime.availableProcessors(), copies));
    }

    private Plan plan() {
        Simulation cluster = Baseline.of(scenario, seed);
        List<Node> nodes = cluster.server().list(Kind.NODE);
        Map<String, List<String>> nodesByLoss = new TreeMap<>();
        int outside = 0;
        for (Node node : nodes) {
            String value = valueOf(node);
            if (value == null) {
                outside++;
            } else {
                nodesByLoss
                        .computeIfAbsent(part + "=" + value, lost -> new ArrayList<>())
                        .add(node.name());
            }
        }
        if (nodesByLoss.isEmpty()) {
            throw new BadInputException(Position.of(scenario.file()), nothingToLose(nodes));
        }
        Set<String> warnings = new LinkedHashSet<>(cluster.warnings());
        if (outside > 0) {
            warnings.add((outside == 1 ? "1 node has" : outside + " nodes have") + " no " + part + ", and "
                    + (outside == 1 ? "is" : "are") + " never lost");
        }
        List<Pod> pods = cluster.server().list(Kind.POD);
        List<Pod> unready =
                pods.stream().filter(pod -> pod.isActive() && !pod.isReady()).toList();
        if (!unready.isEmpty()) {
            warnings.add("pods that are not Ready before any loss do not count: "
                    + unready.get(0).key() + (unready.size() == 1 ? "" : " and " + (unready.size() - 1) + " more"));
        }
        Map<String, String> sameAs = new HashMap<>();
        // A step may have left something behind that the API does not show, such as a node that has just failed.
        if (part.equals(NODE) && !Baseline.hasPlot(scenario)) {
            Twins.in(cluster.server()).forEach((node, twin) -> sameAs.put(NODE + "=" + node, NODE + "=" + twin));
        }
        return new Plan(nodesByLoss, sameAs, warnings, pods.size());
    }

    private @Nullable String valueOf(Node node) {
        return switch (part) {
            case NODE -> node.name();
            case ZONE -> NodeGroup.zoneOf(node);
            case GROUP -> NodeGroup.nameOf(node) == null ? node.labels().get(GROUP) : NodeGroup.nameOf(node);
            default -> node.labels().get(part);
        };
    }

    private String nothingToLose(List<Node> nodes) {
        if (nodes.isEmpty()) {
            return "there is no node to lose; add the output of kubectl get nodes -o yaml, or a node group";
        }
        if (part.equals(ZONE) || part.equals(GROUP)) {
            return "no node has a label that names its " + part + "; give the key of the label that you use";
        }
        Set<String> known = new TreeSet<>(List.of(NODE, ZONE, GROUP));
        nodes.forEach(node -> known.addAll(node.labels().keys()));
        return Words.unknown("node label", part, known);
    }
}
