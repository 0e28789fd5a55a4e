package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiServer;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Workloads;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Position;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Verdict;
import io.towtank.scenarios.steps.Stage;
import io.towtank.scenarios.steps.Steps;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.whatif.Survival.Impact;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays one loss, and tracks each workload's serving pods through it. */
final class LossRun {
    private static final Gap CONTROL_PLANE = Gap.hindrance(
            "control-plane", "A loss takes half of the control plane's nodes or more, and pods had to be replaced.");
    private static final Gap INJECTED = Gap.hindrance(
            "injected-resources",
            "In a loss, a workload's new pods request less than those of the dump, as when a webhook added a sidecar.");

    private static final String DRAINED = "towtank/drained";
    /** If the cluster never settles, the run ends once the affected workloads have not changed for this long. */
    private static final long QUIET_WHEN_RECOVERED = 5 * Times.MINUTE;

    private static final long QUIET = Times.HOUR;

    /** {@code asked} has the positions of the checks that were made. */
    record Outcome(Loss loss, List<String> warnings, LossGaps gaps, List<Position> asked) {}

    private record MovablePod(String uid, WorkloadTracker tracker) {}

    private final Play play;
    private final Simulation cluster;
    private final ApiServer server;
    private final SurvivalOptions options;
    private final Set<String> lost = new HashSet<>();
    private final Budgets earlierBudgets;
    private final LossKind kind;
    private final boolean drains;
    private final Map<Key<?>, WorkloadTracker> trackers = new LinkedHashMap<>();
    private final Map<String, List<MovablePod>> movablePods = new HashMap<>();
    private final List<WorkloadTracker> affected = new ArrayList<>();
    /** Each workload's last {@code FailedCreate}. */
    private final Map<Key<?>, Event> failedCreates = new HashMap<>();
    /** Each workload's last pod that had a Multi-Attach error. */
    private final Map<Key<?>, Key<?>> failedAttaches = new HashMap<>();
    /** The pods that could move, and are still active on the lost nodes. */
    private final Set<String> stillOnLostNodes = new HashSet<>();

    /** The pods that were evicted or preempted. */
    private final Set<String> disrupted = new HashSet<>();

    private final long start;
    private long lastChange;
    /** When an upgrade last deleted a node. */
    private long lastProgress;

    private @Nullable Upgrade upgrade;

    /** Records the state before the loss. */
    LossRun(Play play, LossKind kind, SurvivalOptions options) {
        this.play = play;
        this.cluster = play.simulation();
        this.server = cluster.server();
        this.options = options;
        this.kind = kind;
        this.drains = kind != LossKind.FAILURE;
        this.start = cluster.world().now();
        this.lastChange = start;
        this.lastProgress = start;
        recordInitialState();
        this.earlierBudgets = new Budgets(cluster);
    }

    Simulation cluster() {
        return cluster;
    }

    /** The checks that have failed even without a loss fail this loss too. */
    Outcome play(String name, List<String> nodes, List<Verdict> failedAnyway) {
        lost.addAll(nodes);
        findPodsOnLostNodes();
        cluster.availability().subscribe(this::follow);
        cluster.journal().subscribe(this::observe);
        boolean losesQuorum = !drains && losesQuorum();
        switch (kind) {
            case FAILURE -> nodes.forEach(cluster.service(Machines.class)::fail);
            case DRAIN -> drain(nodes);
            case UPGRADE -> upgrade = new Upgrade(cluster, nodes);
        }
        do {
            cluster.runFor(Baseline.STRIDE);
        } while (!isOver());
        Reasons reasons = new Reasons(cluster, lost, drains, failedCreates, failedAttaches);
        List<Impact> impacts = new SurvivalRules(cluster, options, reasons, earlierBudgets).impacts(trackers);
        if (losesQuorum && impacts.stream().anyMatch(impact -> impact.readyAfter() > impact.readyLowest())) {
            cluster.world()
                    .report(
                            CONTROL_PLANE.everywhere(
                                    name
                                            + " takes the control plane's quorum; here it goes on replacing pods, and a real one could not"));
        }
        Map<String, Verdict> failures = new LinkedHashMap<>();
        List<Verdict> checks = play.stop().verdicts();
        Stream.concat(failedAnyway.stream(), checks.stream().filter(Verdict::failed))
                .forEach(check -> failures.putIfAbsent(check.position() + check.title(), check));
        String blockedBy = upgrade == null ? null : upgrade.obstacle().orElse(null);
        boolean survived = blockedBy == null
                && impacts.stream().allMatch(Impact::survivedInModel)
                && failures.isEmpty()
                && (!drains || stillOnLostNodes.isEmpty());
        return new Outcome(
                new Loss(name, List.copyOf(nodes), survived, impacts, List.copyOf(failures.values()), blockedBy, null),
                cluster.warnings(),
                LossGaps.of(cluster),
                checks.stream()
                        .filter(check -> check.status() != Verdict.Status.NOT_ASKED)
                        .map(Verdict::position)
                        .toList());
    }

    private void recordInitialState() {
        for (WorkloadTracker tracker : WorkloadTracker.allIn(cluster)) {
            trackers.put(tracker.key, tracker);
            for (Pod pod : tracker.canMove() ? tracker.pods : List.<Pod>of()) {
                // Even a pod that does not serve can hold up a drain.
                if (drains || cluster.availability().serves(pod)) {
                    movablePods
                            .computeIfAbsent(pod.nodeName(), node -> new ArrayList<>())
                            .add(new MovablePod(pod.uid(), tracker));
                }
            }
        }
        if (trackers.values().stream().anyMatch(tracker -> tracker.wasDown)) {
            cluster.events().forEach(this::observe);
            Predicate<Key<?>> wasUp = key -> !trackers.containsKey(key) || !trackers.get(key).wasDown;
            failedCreates.keySet().removeIf(wasUp);
            failedAttaches.keySet().removeIf(wasUp);
        }
    }

    private void findPodsOnLostNodes() {
        for (String node : lost) {
            for (MovablePod pod : movablePods.getOrDefault(node, List.of())) {
                stillOnLostNodes.add(pod.uid());
                markAffected(pod.tracker());
            }
        }
    }

    private void markAffected(WorkloadTracker tracker) {
        if (!tracker.affected) {
            tracker.affected = true;
            affected.add(tracker);
        }
    }

    private boolean losesQuorum() {
        List<Node> members = server.list(Kind.NODE).stream()
                .filter(node -> node.labels().has("node-role.kubernetes.io/control-plane")
                        || node.labels().has("node-role.kubernetes.io/master"))
                .toList();
        long gone = members.stream().filter(node -> lost.contains(node.name())).count();
        if (gone > 0) {
            cluster.world()
                    .finding("control-plane-lives", "the control plane is taken to outlive the loss of its own nodes");
        }
        return gone > 0 && 2 * gone >= members.size();
    }

    /** The drain step takes a selector, so these nodes get a label of their own. */
    private void drain(List<String> nodes) {
        for (String name : nodes) {
            server.patch(
                    Kind.NODE.key(name),
                    node -> node.withMeta(node.meta().withLabels(node.labels().with(DRAINED, "true"))));
        }
        Input step = Input.of(Fields.of("selector", DRAINED, "force", true, "deleteEmptyDirData", true), "survive");
        Steps.read("drain", step)
                .run(new Stage(
                        new Roster(cluster, List.of(), false),
                        cluster.world(),
                        "drain",
                        step,
                        note -> {},
                        end -> {},
                        never -> {}));
    }

    private boolean isOver() {
        long now = cluster.world().now();
        if (cluster.isSettled()) {
            return true;
        }
        if (now - lastProgress >= Simulation.HORIZON.toNanos()) {
            cluster.world()
                    .finding("unsettled", "the cluster had not settled 24 hours after a loss, when it was judged");
            return true;
        }
        if (stillOnLostNodes.isEmpty()
                && (upgrade == null || upgrade.isDone())
                && now - lastChange >= QUIET_WHEN_RECOVERED) {
            return now - lastChange >= QUIET || affected.stream().allMatch(WorkloadTracker::hasNeededPods);
        }
        // The pods of a failed node may tolerate it for hours.
        // And a NodePool's budget may be closed for hours.
        return drains && now - lastChange >= QUIET && (upgrade == null || !upgrade.awaitsKarpenter());
    }

    private void follow(Account account) {
        WorkloadTracker tracker = trackers.get(account.key());
        if (tracker != null) {
            long now = cluster.world().now();
            tracker.follow(Duration.ofNanos(now - start));
            lastChange = tracker.affected ? now : lastChange;
        }
    }

    private void observe(Entry entry) {
        if (entry instanceof Change change && change.object() instanceof Pod pod) {
            podChanged((Pod) change.before(), pod, change.removed());
        } else if (entry instanceof Change change
                && change.object() instanceof Unstructured job
                && job.kind().equals(Kind.JOB)) {
            jobChanged(job);
        } else if (upgrade != null
                && entry instanceof Change change
                && change.removed()
                && change.object() instanceof Node node
                && lost.contains(node.name())) {
            lastProgress = change.time();
            lastChange = lastProgress;
        } else if (entry instanceof Event event && event.reason().equals("FailedCreate")) {
            ApiObject creator = server.get(event.about());
            failedCreates.put(creator == null ? event.about() : Workloads.of(server, creator), event);
        } else if (entry instanceof Event event && event.reason().equals("FailedAttachVolume")) {
            failedAttaches.put(Workloads.of(server, event.about()), event.about());
        }
    }

    /** A Job that has ended wants no pods, so its pod counts alone would show it as recovered. */
    private void jobChanged(Unstructured job) {
        WorkloadTracker tracker = trackers.get(Workloads.of(server, job));
        Condition failed = job.conditions().get(job.conditions().isTrue("Failed") ? "Failed" : "FailureTarget");
        if (tracker != null && tracker.affected && failed != null && failed.isTrue()) {
            tracker.failure = failed.message();
        } else if (tracker != null
                && job.status().object("uncountedTerminatedPods").strings("succeeded").stream()
                        .anyMatch(disrupted::contains)) {
            tracker.failure = "its pod exited with 0 on SIGTERM, so the Job counts the unfinished work as done";
        }
    }

    private void podChanged(@Nullable Pod before, Pod pod, boolean removed) {
        if (removed || pod.isFinished() || (pod.isTerminating() && !drains)) {
            stillOnLostNodes.remove(pod.uid());
        }
        WorkloadTracker tracker = trackers.get(Workloads.of(server, pod));
        if (tracker == null || !tracker.canMove()) {
            return;
        }
        if (before == null) {
            checkRequests(tracker, pod);
        } else if (before.isActive()
                && before.isReady()
                && (pod.status().conditions().isTrue(Condition.DISRUPTION_TARGET)
                        || !pod.status().reason().isEmpty())) {
            // A pod elsewhere that is preempted or evicted is a part of the loss.
            disrupted.add(pod.uid());
            markAffected(tracker);
            follow(tracker.account);
        }
    }

    private void checkRequests(WorkloadTracker tracker, Pod fresh) {
        Resources requests = fresh.spec().requests();
        Resources old =
                tracker.pods.isEmpty() ? requests : tracker.pods.get(0).spec().requests();
        if (requests.cpu() < old.cpu() || requests.memory() < old.memory()) {
            cluster.world()
                    .report(INJECTED.about(
                            tracker.key,
                            "its new pods request less than the old ones;"
                                    + " if a webhook adds a sidecar or sets requests, put that into the template"));
        }
    }
}
