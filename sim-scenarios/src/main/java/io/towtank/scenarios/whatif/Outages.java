package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.cloud.MachineSupply;
import io.towtank.core.kubelet.Loads;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Position;
import io.towtank.core.text.Words;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.steps.Stage;
import io.towtank.scenarios.support.Parallel;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.time.Duration;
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
    private final Terms terms;

    /**
     * What a run of the scenario without any loss tells.
     *
     * @param moment when losses strike; {@code null} for the end of that run, at rest
     * @param dropsSteps whether that moment is the peak, and steps come after it
     */
    private record Rehearsal(
            @Nullable Duration moment,
            boolean dropsSteps,
            List<Verdict> failures,
            List<String> warnings,
            LossGaps gaps) {}

    /** What the cluster says before any loss. It holds on to no simulation. */
    private record Plan(
            Map<String, List<String>> nodesByLoss,
            Map<String, String> sameAs,
            Set<String> warnings,
            int pods,
            boolean judgesAny,
            Duration at) {}

    Outages(Scenario scenario, long seed, String part, boolean drains, Terms terms) {
        this.scenario = scenario;
        this.seed = seed;
        this.part = part;
        this.drains = drains;
        this.terms = terms;
    }

    /** For 0 threads it chooses their number itself. */
    Survival run(int threads, DoubleConsumer progress) {
        Rehearsal rehearsal = rehearse();
        Survival first = run(rehearsal, threads, progress);
        if (!rehearsal.dropsSteps() || first.conclusion() == Conclusion.FAILED) {
            return first;
        }
        // The steps after the peak may be a planned change, after which the cluster must survive too.
        Survival atEnd = run(
                new Rehearsal(null, false, rehearsal.failures(), rehearsal.warnings(), rehearsal.gaps()),
                threads,
                progress);
        return atEnd.conclusion().compareTo(first.conclusion()) < 0 ? atEnd : first;
    }

    private Survival run(Rehearsal rehearsal, int threads, DoubleConsumer progress) {
        Plan plan = plan(rehearsal);
        List<String> played = new ArrayList<>(plan.nodesByLoss().keySet());
        played.removeIf(plan.sameAs()::containsKey);
        Map<String, Loss> losses = new TreeMap<>();
        Set<LossGaps> found = new LinkedHashSet<>();
        Parallel.inOrder(
                played.size(),
                threads > 0 ? threads : threadsFor(plan),
                index -> play(played.get(index), plan, rehearsal),
                outcome -> {
                    losses.put(outcome.loss().lost(), outcome.loss());
                    plan.warnings().addAll(outcome.warnings());
                    found.add(outcome.gaps());
                    progress.accept((double) losses.size() / played.size());
                    return true;
                });
        plan.sameAs().forEach((lost, twin) -> {
            Loss same = Objects.requireNonNull(losses.get(twin));
            List<String> nodes = Objects.requireNonNull(plan.nodesByLoss().get(lost));
            losses.put(
                    lost, new Loss(lost, List.copyOf(nodes), same.survived(), same.workloads(), same.failures(), twin));
        });

        List<String> warnings =
                new ArrayList<>(plan.warnings().stream().limit(MOST_WARNINGS).toList());
        if (plan.warnings().size() > MOST_WARNINGS) {
            warnings.add("there were more warnings than these " + MOST_WARNINGS);
        }
        LossGaps gaps = found.stream().reduce(rehearsal.gaps(), LossGaps::and);
        return new Survival(
                Answers.head("Survival", scenario, seed),
                plan.at(),
                rehearsal.moment() != null && terms.at() == null,
                List.copyOf(losses.values()),
                List.copyOf(warnings),
                losses.values().stream().allMatch(Loss::survived) ? gaps.ifSurvived() : gaps.ifNot(),
                plan.judgesAny());
    }

    private Rehearsal rehearse() {
        Duration at = terms.at();
        Duration whole = scenario.duration().orElse(null);
        if (at != null && whole != null && at.compareTo(whole) > 0) {
            throw new BadInputException("a loss at " + Durations.format(at.toNanos())
                    + " is after the scenario's end, at " + Durations.format(whole.toNanos()));
        }
        Play play = scenario.start(seed);
        Simulation cluster = play.simulation();
        Loads loads = cluster.service(Loads.class);
        if (!Baseline.hasPlot(scenario) && !loads.vary()) {
            return new Rehearsal(at, false, List.of(), List.of(), LossGaps.NONE);
        }
        Peak peak = new Peak(cluster);
        // Without an autoscaler a cluster settles, though its load has yet to rise.
        while (whole == null && loads.nextPoint() != Long.MAX_VALUE) {
            cluster.runFor(Duration.ofNanos(loads.nextPoint() - cluster.world().now()));
        }
        Result result = play.finish();
        List<Verdict> failures =
                result.verdicts().stream().filter(Verdict::failed).toList();
        Duration moment = at != null
                ? at
                : peak.moment(Baseline.has(scenario, "arrivals")).orElse(null);
        boolean dropsSteps = at == null
                && moment != null
                && result.steps().stream()
                        .anyMatch(step -> step.time() - cluster.world().startTime() > moment.toNanos());
        return new Rehearsal(moment, dropsSteps, failures, cluster.warnings(), LossGaps.of(cluster));
    }

    private Play start(Rehearsal rehearsal) {
        Play play = scenario.start(seed);
        Duration moment = rehearsal.moment();
        if (moment == null) {
            Baseline.toRest(scenario, play);
        } else if (terms.at() != null) {
            Baseline.toMoment(play, moment, account -> account.wanted() > 0 && !account.hasServed());
        } else {
            Baseline.toMoment(play, moment, account -> account.serving() < account.wanted());
        }
        return play;
    }

    private Outage.Outcome play(String lost, Plan plan, Rehearsal rehearsal) {
        List<String> nodes = Objects.requireNonNull(plan.nodesByLoss().get(lost));
        Play play = start(rehearsal);
        // The machines of a drained group are replaced, as in an upgrade.
        if (!drains || part.equals(ZONE)) {
            play.simulation().service(MachineSupply.class).cutOff(node -> lost.equals(lossOf(node)));
        }
        return new Outage(play, nodes, drains).play(lost, terms, rehearsal.failures());
    }

    private static int threadsFor(Plan plan) {
        Runtime runtime = Runtime.getRuntime();
        long copies = runtime.maxMemory() / 2 / (HEAP_FOR_A_POD * Math.max(1, plan.pods()));
        return (int) Math.max(1, Math.min(runtime.availableProcessors(), copies));
    }

    private Plan plan(Rehearsal rehearsal) {
        Play play = start(rehearsal);
        boolean hasChecks = !play.stop().verdicts().isEmpty();
        Simulation cluster = play.simulation();
        List<Node> nodes = cluster.server().list(Kind.NODE);
        Map<String, List<String>> nodesByLoss = new TreeMap<>();
        int outside = 0;
        for (Node node : nodes) {
            String lost = lossOf(node);
            if (lost == null) {
                outside++;
            } else {
                nodesByLoss.computeIfAbsent(lost, absent -> new ArrayList<>()).add(node.name());
            }
        }
        if (nodesByLoss.isEmpty()) {
            throw new BadInputException(Position.of(scenario.file()), nothingToLose(nodes));
        }
        Set<String> warnings = new LinkedHashSet<>(rehearsal.warnings());
        warnings.addAll(cluster.warnings());
        List<Headcount> headcounts = Headcount.allIn(cluster);
        checkSelection(headcounts, warnings);
        boolean judgesAny = hasChecks || headcounts.stream().anyMatch(Headcount::canMove);
        if (outside > 0) {
            warnings.add((outside == 1 ? "1 node has" : outside + " nodes have") + " no " + part + ", and "
                    + (outside == 1 ? "is" : "are") + " never lost");
        }
        List<Pod> pods = cluster.server().list(Kind.POD);
        List<Pod> unready =
                pods.stream().filter(pod -> pod.isActive() && !pod.isReady()).toList();
        if (!unready.isEmpty()) {
            warnings.add("some pods are not Ready even before any loss: "
                    + unready.get(0).key() + (unready.size() == 1 ? "" : " and " + (unready.size() - 1) + " more"));
        }
        Map<String, String> sameAs = new HashMap<>();
        // A step may have left something behind that the API does not show, such as a node that has just failed.
        // And a check may name a node.
        if (part.equals(NODE) && !Baseline.hasPlot(scenario) && !hasChecks) {
            Twins.in(cluster.server()).forEach((node, twin) -> sameAs.put(NODE + "=" + node, NODE + "=" + twin));
        }
        return new Plan(nodesByLoss, sameAs, warnings, pods.size(), judgesAny, cluster.elapsed());
    }

    /** A selection that leaves nothing to judge would pass any cluster. */
    private void checkSelection(List<Headcount> all, Set<String> warnings) {
        for (WorkloadSelector selector : terms.only()) {
            if (all.stream().noneMatch(each -> selector.matches(each) && !(each.isService() && each.wasDown))) {
                throw new BadInputException(
                        Position.of(scenario.file()), "no workload that wants pods matches " + selector.text());
            }
        }
        for (WorkloadSelector selector : terms.ignored()) {
            if (all.stream().noneMatch(selector::matches)) {
                warnings.add("nothing that wants pods matches " + selector.text() + ", which is to be ignored");
            }
        }
        boolean selects = !terms.only().isEmpty() || !terms.ignored().isEmpty();
        if (selects
                && all.stream()
                        .noneMatch(each -> terms.judges(each)
                                && (!each.isService() || !terms.only().isEmpty()))) {
            throw new BadInputException(
                    Position.of(scenario.file()), "every workload is ignored, so nothing is left to judge");
        }
        List<String> idle = all.stream()
                .filter(each -> each.isService() && each.wasDown && each.pods.isEmpty() && terms.judges(each))
                .map(each -> each.account.name())
                .toList();
        if (!idle.isEmpty()) {
            warnings.add("Services that select no pod before any loss are not judged: " + Stage.listed(idle));
        }
    }

    private @Nullable String lossOf(Node node) {
        String value = valueOf(node);
        return value == null ? null : part + "=" + value;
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
