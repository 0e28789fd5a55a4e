package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.cloud.CloudOperations;
import io.towtank.core.diagnostic.Diagnostic;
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
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.bearing.Bearing;
import io.towtank.scenarios.report.Answer;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.rewind.Rewinder;
import io.towtank.scenarios.steps.Stage;
import io.towtank.scenarios.support.Parallel;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** Takes each node, zone or other part from a cluster in turn, always from the same start. */
final class LossRuns {
    private static final String NODE = "node";
    private static final String ZONE = "zone";
    private static final String GROUP = "group";
    private static final long HEAP_FOR_A_POD = 10 << 10;
    private static final int MAX_WARNINGS = 200;

    private final Scenario scenario;
    private final String part;
    private final LossKind kind;
    private final long seed;
    private final SurvivalOptions options;
    /** A run at time 0 that was built only to be looked at, and is the next to be played. */
    private final AtomicReference<@Nullable Play> unplayed = new AtomicReference<>();

    /**
     * The result of running the scenario without any loss.
     *
     * @param moment when losses strike; {@code null} for the end of that run, at rest
     * @param loadPeak a later moment of higher load, at which they strike too
     * @param dropsSteps whether that moment is the peak, and steps come after it
     */
    private record ControlRun(
            @Nullable Duration moment,
            @Nullable Duration loadPeak,
            boolean dropsSteps,
            List<Verdict> failures,
            List<String> warnings,
            LossGaps gaps,
            List<Diagnostic> neverAsked) {
        ControlRun strikingAt(@Nullable Duration other) {
            return new ControlRun(other, null, false, failures, warnings, gaps, neverAsked);
        }
    }

    /** The losses to play, read from the cluster before any loss. It keeps no reference to a simulation. */
    private record Plan(
            Map<String, List<String>> nodesByLoss,
            Map<String, String> sameAs,
            Set<String> warnings,
            int pods,
            boolean judgesAny,
            Duration at) {}

    LossRuns(Scenario scenario, long seed, String part, LossKind kind, SurvivalOptions options) {
        this.scenario = scenario;
        this.seed = seed;
        this.part = part;
        this.kind = kind;
        this.options = options;
    }

    /** With 0 threads, it uses as many as the cores and the heap allow. */
    Survival run(int threads, DoubleConsumer progress) {
        ControlRun controlRun = runWithoutLoss();
        Survival first = run(controlRun, threads, progress);
        if (controlRun.loadPeak() != null && first.conclusion() != Conclusion.FAILED) {
            Survival underLoad = run(controlRun.strikingAt(controlRun.loadPeak()), threads, progress);
            first = underLoad.conclusion().compareTo(first.conclusion()) <= 0 ? underLoad : first;
        }
        if (!controlRun.dropsSteps() || first.conclusion() == Conclusion.FAILED) {
            return first;
        }
        // The steps after the peak may be a planned change, after which the cluster must survive too.
        Survival atEnd = run(controlRun.strikingAt(null), threads, progress);
        return atEnd.conclusion().compareTo(first.conclusion()) < 0 ? atEnd : first;
    }

    private Survival run(ControlRun controlRun, int threads, DoubleConsumer progress) {
        // The first loss strikes the cluster that the plan was read from.
        AtomicReference<@Nullable Play> planned = new AtomicReference<>(start(controlRun));
        Plan plan = plan(Objects.requireNonNull(planned.get()), controlRun);
        List<String> played = new ArrayList<>(plan.nodesByLoss().keySet());
        played.removeIf(plan.sameAs()::containsKey);
        Map<String, Loss> losses = new TreeMap<>();
        Set<LossGaps> found = new LinkedHashSet<>();
        Set<Position> asked = new HashSet<>();
        int workers = threads > 0 ? threads : threadsFor(plan);
        Rewinder<LossRun> starts = new Rewinder<>(
                () -> new LossRun(
                        Objects.requireNonNullElseGet(planned.getAndSet(null), () -> start(controlRun)), kind, options),
                played.size() / workers);
        Parallel.inOrder(
                played.size(),
                workers,
                index -> starts.use(run -> play(run, played.get(index), plan, controlRun)),
                outcome -> {
                    losses.put(outcome.loss().lost(), outcome.loss());
                    plan.warnings().addAll(outcome.warnings());
                    found.add(outcome.gaps());
                    asked.addAll(outcome.asked());
                    progress.accept((double) losses.size() / played.size());
                    return true;
                });
        plan.sameAs().forEach((lost, equivalent) -> {
            Loss same = Objects.requireNonNull(losses.get(equivalent));
            List<String> nodes = Objects.requireNonNull(plan.nodesByLoss().get(lost));
            losses.put(
                    lost,
                    new Loss(
                            lost,
                            List.copyOf(nodes),
                            same.survivedInModel(),
                            same.workloads(),
                            same.failures(),
                            null,
                            equivalent));
        });

        // A check may wait for a loss, so it was never made only if no loss brought its moment either.
        List<ListedGap> unasked = new ArrayList<>();
        for (Diagnostic gap : controlRun.neverAsked()) {
            if (gap.position().filter(asked::contains).isPresent()) {
                plan.warnings().remove(gap.toString());
            } else {
                unasked.add(ListedGap.of(gap, !gap.isAssumed()));
            }
        }
        found.add(new LossGaps(unasked, List.of()));

        List<String> warnings =
                new ArrayList<>(plan.warnings().stream().limit(MAX_WARNINGS).toList());
        if (plan.warnings().size() > MAX_WARNINGS) {
            warnings.add("there were more warnings than these " + MAX_WARNINGS);
        }
        LossGaps gaps = found.stream().reduce(controlRun.gaps(), LossGaps::and);
        return new Survival(
                Answers.head("Survival", scenario, seed),
                plan.at(),
                controlRun.moment() != null && options.at() == null,
                losses.values().stream().map(loss -> new Loss(loss, gaps)).toList(),
                List.copyOf(warnings),
                losses.values().stream().allMatch(Loss::survivedInModel) ? gaps.ifSurvived() : gaps.ifNot(),
                plan.judgesAny(),
                (lost, answer, file) -> writeHtml(lost, plan, controlRun, answer, file));
    }

    private ControlRun runWithoutLoss() {
        Duration at = options.at();
        Duration whole = scenario.duration().orElse(null);
        if (at != null && whole != null && at.compareTo(whole) > 0) {
            throw new BadInputException("a loss at " + Durations.format(at.toNanos())
                    + " is after the scenario's end, at " + Durations.format(whole.toNanos()));
        }
        Play play = scenario.start(seed);
        Simulation cluster = play.simulation();
        Loads loads = cluster.service(Loads.class);
        if (!Baseline.hasPlot(scenario) && !loads.vary()) {
            unplayed.set(play);
            return new ControlRun(at, null, false, List.of(), List.of(), LossGaps.NONE, List.of());
        }
        PeakFinder peak = new PeakFinder(cluster);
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
        Duration loadPeak = at == null && moment != null ? peak.laterLoadPeak().orElse(null) : null;
        return new ControlRun(
                moment,
                loadPeak,
                dropsSteps,
                failures,
                cluster.warnings(),
                LossGaps.of(cluster),
                result.diagnostics().stream().filter(Bearing::isNeverAsked).toList());
    }

    private Play start(ControlRun controlRun) {
        return toLoss(Objects.requireNonNullElseGet(unplayed.getAndSet(null), () -> scenario.start(seed)), controlRun);
    }

    private Play toLoss(Play play, ControlRun controlRun) {
        Duration moment = controlRun.moment();
        if (moment == null) {
            Baseline.toRest(scenario, play);
        } else if (options.at() != null) {
            Baseline.toMoment(play, moment, account -> account.wanted() > 0 && !account.hasServed());
        } else {
            Baseline.toMoment(play, moment, account -> account.serving() < account.wanted());
        }
        return play;
    }

    private void writeHtml(String lost, Plan plan, ControlRun controlRun, Answer answer, Path file) throws IOException {
        Play play = scenario.start(seed);
        Recording recording = Recording.of(play);
        toLoss(play, controlRun);
        recording.mark((kind == LossKind.FAILURE ? "lose" : kind.name().toLowerCase(Locale.ROOT)) + " " + lost);
        play(new LossRun(play, kind, options), lost, plan, controlRun);
        recording.writeHtml(play.stop(), answer, file);
    }

    private LossRun.Outcome play(LossRun run, String lost, Plan plan, ControlRun controlRun) {
        List<String> nodes = Objects.requireNonNull(plan.nodesByLoss().get(lost));
        // The machines of a drained group are replaced, as in an upgrade.
        if (kind == LossKind.FAILURE || part.equals(ZONE)) {
            run.cluster().service(CloudOperations.class).cutOff(node -> lost.equals(lossOf(node)));
        }
        return run.play(lost, nodes, controlRun.failures());
    }

    private static int threadsFor(Plan plan) {
        Runtime runtime = Runtime.getRuntime();
        long copies = runtime.maxMemory() / 2 / (HEAP_FOR_A_POD * Math.max(1, plan.pods()));
        return (int) Math.max(1, Math.min(runtime.availableProcessors(), copies));
    }

    private Plan plan(Play play, ControlRun controlRun) {
        boolean hasChecks = play.hasChecks();
        Simulation cluster = play.simulation();
        List<Node> nodes = cluster.server().list(Kind.NODE);
        Map<String, List<String>> nodesByLoss = new TreeMap<>();

        int outside = 0;
        for (Node node : nodes) {
            String lost = kind != LossKind.UPGRADE || Upgrade.canReplace(cluster, node) ? lossOf(node) : null;
            if (lost == null) {
                outside++;
            } else {
                nodesByLoss.computeIfAbsent(lost, absent -> new ArrayList<>()).add(node.name());
            }
        }
        if (nodesByLoss.isEmpty()) {
            throw new BadInputException(Position.of(scenario.file()), nothingToLose(nodes));
        }
        Set<String> warnings = new LinkedHashSet<>(controlRun.warnings());
        warnings.addAll(cluster.warnings());
        List<WorkloadTracker> trackers = WorkloadTracker.allIn(cluster);
        checkSelection(trackers, warnings);
        boolean judgesAny = hasChecks || trackers.stream().anyMatch(WorkloadTracker::canMove);
        if (outside > 0) {
            warnings.add((outside == 1 ? "1 node has" : outside + " nodes have") + " no " + part + ", and "
                    + (outside == 1 ? "is" : "are") + (kind == LossKind.UPGRADE ? " never replaced" : " never lost"));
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
            EquivalentNodes.in(cluster.server())
                    .forEach((node, equivalent) -> sameAs.put(NODE + "=" + node, NODE + "=" + equivalent));
        }
        return new Plan(nodesByLoss, sameAs, warnings, pods.size(), judgesAny, cluster.elapsed());
    }

    /** A selection that leaves nothing to judge would pass any cluster. */
    private void checkSelection(List<WorkloadTracker> all, Set<String> warnings) {
        for (WorkloadSelector selector : options.only()) {
            if (all.stream().noneMatch(each -> selector.matches(each) && !(each.isService() && each.wasDown))) {
                throw new BadInputException(
                        Position.of(scenario.file()), "no workload that wants pods matches " + selector.text());
            }
        }
        for (WorkloadSelector selector : options.ignored()) {
            if (all.stream().noneMatch(selector::matches)) {
                warnings.add("nothing that wants pods matches " + selector.text() + ", which is to be ignored");
            }
        }
        boolean selects = !options.only().isEmpty() || !options.ignored().isEmpty();
        if (selects
                && all.stream()
                        .noneMatch(each -> options.judges(each)
                                && (!each.isService() || !options.only().isEmpty()))) {
            throw new BadInputException(
                    Position.of(scenario.file()), "every workload is ignored, so nothing is left to judge");
        }
        List<String> idle = all.stream()
                .filter(each -> each.isService() && each.wasDown && each.pods.isEmpty() && options.judges(each))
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
        if (kind == LossKind.UPGRADE) {
            return "no node is in a node group or a NodePool, so there is nothing to upgrade";
        }
        if (part.equals(ZONE) || part.equals(GROUP)) {
            return "no node has a label that names its " + part + "; give the key of the label that you use";
        }
        Set<String> known = new TreeSet<>(List.of(NODE, ZONE, GROUP));
        nodes.forEach(node -> known.addAll(node.labels().keys()));
        return Words.unknown("node label", part, known);
    }
}
