package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiServer;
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
import io.towtank.core.model.Owner;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.scenarios.internal.steps.Stage;
import io.towtank.scenarios.internal.steps.Steps;
import io.towtank.scenarios.internal.targets.Roster;
import io.towtank.scenarios.whatif.Survival.Impact;
import io.towtank.scenarios.whatif.Survival.Loss;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plays one loss, and follows each workload's Ready pods through it. */
final class Outage {
    private static final String DRAINED = "towtank/drained";
    /** A cluster that never settles is left once nothing has happened to the touched workloads for this long. */
    private static final long QUIET_WHEN_WHOLE = 5 * Times.MINUTE;

    private static final long QUIET = Times.HOUR;

    record Outcome(Loss loss, List<String> warnings) {}

    private final Simulation cluster;
    private final ApiServer server;
    private final List<String> nodes;
    private final Set<String> lost;
    private final boolean drains;
    private final Workloads workloads;
    private final Map<Key<?>, Headcount> headcounts = new HashMap<>();
    private final Map<Key<?>, Headcount> touched = new LinkedHashMap<>();
    /** The pods that could move, and are still active on the lost nodes. */
    private final Set<String> left = new HashSet<>();

    private final long start;
    private long lastChange;

    Outage(Simulation cluster, List<String> nodes, boolean drains) {
        this.cluster = cluster;
        this.server = cluster.server();
        this.nodes = nodes;
        this.lost = new HashSet<>(nodes);
        this.drains = drains;
        this.workloads = new Workloads(server);
        this.start = cluster.world().now();
        this.lastChange = start;
    }

    Outcome play(String name) {
        takeStock();
        cluster.journal().subscribe(this::observe);
        if (drains) {
            drain();
        } else {
            nodes.forEach(this::fail);
        }
        do {
            cluster.runFor(Baseline.STRIDE);
        } while (!isOver());
        Reasons reasons = new Reasons(server, lost);
        List<Impact> impacts = new ArrayList<>();
        touched.values().forEach(headcount -> impacts.add(impact(headcount, reasons)));
        impacts.sort(Comparator.comparing(Impact::name));
        boolean survived = impacts.stream().allMatch(Impact::survived) && (!drains || left.isEmpty());
        return new Outcome(
                new Loss(name, List.copyOf(nodes), survived, List.copyOf(impacts), null), cluster.warnings());
    }

    private void takeStock() {
        List<Pod> pods = server.list(Kind.POD);
        for (Pod pod : pods) {
            Key<?> workload = workloads.of(pod);
            if (workload != null && pod.isActive() && pod.isReady()) {
                headcounts.computeIfAbsent(workload, key -> new Headcount(key, pod)).ready++;
            }
        }
        headcounts.values().forEach(Headcount::begin);
        for (Pod pod : pods) {
            Key<?> workload = workloads.of(pod);
            boolean hit = pod.isActive() && lost.contains(pod.nodeName());
            // Even a pod that is not Ready can hold up a drain.
            if (workload != null && hit && (drains || pod.isReady())) {
                Headcount headcount = headcounts.computeIfAbsent(workload, key -> new Headcount(key, pod));
                touched.put(workload, headcount);
                left.add(pod.uid());
                headcount.count(drains ? 0 : -1, 0);
            }
        }
        for (Pod pod : pods) {
            Headcount headcount = headcounts.get(workloads.of(pod));
            if (headcount != null) {
                headcount.pods.put(pod.key(), pod);
            }
        }
    }

    private void fail(String name) {
        Node node = server.get(Kind.NODE.key(name));
        if (node != null
                && (node.labels().has("node-role.kubernetes.io/control-plane")
                        || node.labels().has("node-role.kubernetes.io/master"))) {
            cluster.world().warn("the control plane is taken to outlive the loss of its own nodes");
        }
        cluster.service(Machines.class).fail(name);
    }

    /** The step takes a selector, and no one label need select these nodes, so they are given one. */
    private void drain() {
        for (String name : nodes) {
            server.patch(
                    Kind.NODE.key(name),
                    node -> node.withMeta(node.meta().withLabels(node.labels().with(DRAINED, "true"))));
        }
        Input step = Input.of(Fields.of("selector", DRAINED, "force", true, "deleteEmptyDirData", true), "survive");
        Steps.read("drain", step)
                .run(new Stage(new Roster(cluster, List.of()), cluster.world(), "drain", step, note -> {}, end -> {}));
    }

    private boolean isOver() {
        long now = cluster.world().now();
        if (cluster.isSettled()) {
            return true;
        }
        if (now - start >= Simulation.HORIZON.toNanos()) {
            cluster.world().warn("the cluster had not settled 24 hours after a loss, when it was judged");
            return true;
        }
        if (left.isEmpty() && now - lastChange >= QUIET_WHEN_WHOLE) {
            return now - lastChange >= QUIET || touched.values().stream().allMatch(Headcount::isWhole);
        }
        // The pods of a failed node may tolerate it for hours.
        return drains && now - lastChange >= QUIET;
    }

    private void observe(Entry entry) {
        if (entry instanceof Change change) {
            if (change.object() instanceof Pod pod) {
                podChanged((Pod) change.before(), pod, change.removed());
            } else if (headcounts.get(change.about()) != null) {
                headcounts.get(change.about()).follow(change.object(), change.time() - start);
            }
        } else if (entry instanceof Event event && event.reason().equals("FailedCreate")) {
            ApiObject creator = server.get(event.about());
            Owner owner = creator == null ? null : creator.meta().controller();
            Headcount headcount = headcounts.get(event.about());
            if (headcount == null && owner != null) {
                headcount = headcounts.get(server.kind(owner.apiVersion(), owner.kind())
                        .key(event.about().namespace(), owner.name()));
            }
            if (headcount != null) {
                headcount.refusal = event.message();
            }
        }
    }

    private void podChanged(@Nullable Pod before, Pod pod, boolean removed) {
        if (removed || pod.isFinished() || (pod.isTerminating() && !drains)) {
            left.remove(pod.uid());
        }
        Headcount headcount = headcounts.get(workloads.of(pod));
        if (headcount == null) {
            return;
        }
        if (removed) {
            headcount.pods.remove(pod.key());
        } else {
            headcount.pods.put(pod.key(), pod);
        }
        if (before == null) {
            compare(headcount, pod);
        }
        boolean counted = before != null && serves(before);
        boolean counts = (!removed && serves(pod)) || (counted && hasDoneItsWork(pod, headcount));
        // A pod elsewhere that is preempted or evicted is a part of the loss; one that crashes by itself is not.
        if (counted
                && (pod.status().conditions().isTrue(Condition.DISRUPTION_TARGET)
                        || !pod.status().reason().isEmpty())) {
            touched.put(headcount.workload, headcount);
        }
        if (counted != counts) {
            long now = cluster.world().now();
            headcount.count(counts ? 1 : -1, now - start);
            lastChange = touched.containsKey(headcount.workload) ? now : lastChange;
        }
    }

    private boolean serves(Pod pod) {
        return pod.isActive() && pod.isReady() && (drains || !lost.contains(pod.nodeName()));
    }

    private static boolean hasDoneItsWork(Pod pod, Headcount headcount) {
        return (headcount.workload.kind().equals(Kind.JOB)
                        || headcount.workload.kind().equals(Kind.POD))
                && pod.phase() == Phase.SUCCEEDED
                && !pod.isTerminating()
                && !pod.status().conditions().isTrue(Condition.DISRUPTION_TARGET);
    }

    private void compare(Headcount headcount, Pod fresh) {
        Resources old = headcount.model.spec().requests();
        Resources asked = fresh.spec().requests();
        if (asked.cpu() < old.cpu() || asked.memory() < old.memory()) {
            cluster.world()
                    .warn("new pods of " + Workloads.nameOf(headcount.workload) + " request less than the old ones;"
                            + " if a webhook adds a sidecar or sets requests, put that into the template");
        }
    }

    private Impact impact(Headcount headcount, Reasons reasons) {
        String why = drains ? reasons.holdingUpDrain(headcount) : null;
        if (why == null && !headcount.isWhole()) {
            why = reasons.missing(headcount, drains);
        }
        return new Impact(
                Workloads.nameOf(headcount.workload),
                headcount.before,
                headcount.lowest,
                headcount.ready,
                why == null ? Duration.ofNanos(headcount.recoveredAfter) : null,
                why);
    }
}
