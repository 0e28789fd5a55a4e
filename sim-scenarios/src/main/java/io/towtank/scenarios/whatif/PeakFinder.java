package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Workloads;
import io.towtank.core.engine.Urgency;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.kubelet.Loads;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.scenarios.steps.Stage;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Watches a run for the moment at which its pods request most. Ties go to the highest load, and then to the moment
 * after the last step.
 */
final class PeakFinder {
    /** The weight of a pod that requests all of one resource of the cluster. */
    private static final double WHOLE_CLUSTER = 1e9;

    private static final class Demand {
        final Key<?> workload;
        int pods;
        long weight;
        /** The weight without the surge of a rollout. */
        long counted;

        Demand(Key<?> workload) {
            this.workload = workload;
        }
    }

    private record Share(Demand demand, long weight) {}

    private record Moment(Duration at, long requests, double load, int declarations, boolean afterStep) {}

    private final Simulation cluster;
    private final Loads loads;
    private final int firstDeclarations;
    private final Alarm nextPoint;
    private final Map<String, Long> allocatable =
            new TreeMap<>(Map.of(Resources.CPU, 1000L, Resources.MEMORY, 4L << 30));
    private final Map<Key<?>, Demand> demands = new HashMap<>();
    private final Map<Key<?>, Share> shares = new HashMap<>();
    private long requests;
    private boolean stepped;
    private Moment best = new Moment(Duration.ZERO, 0, 0, 0, false);
    /** The moment of the highest load. Ties go to the highest requests. */
    private Moment busiest = best;

    PeakFinder(Simulation cluster) {
        this.cluster = cluster;
        this.loads = cluster.service(Loads.class);
        this.firstDeclarations = loads.declarations();
        this.nextPoint = new Alarm(cluster.world(), this::atLoadPoint);
        for (Node node : cluster.server().list(Kind.NODE)) {
            node.allocatable()
                    .names()
                    .forEach(name -> allocatable.merge(name, node.allocatable().get(name), Long::sum));
        }
        cluster.server().list(Kind.POD).forEach(pod -> count(pod, pod.isActive()));
        atLoadPoint();
        cluster.journal().subscribe(this::observe);
    }

    /**
     * When the loss should strike, once the run is over; empty for the end of the run, at rest. Steps that only lower
     * the requests are a planned change, and the question is about the cluster after it.
     */
    Optional<Duration> moment(boolean hasArrivals) {
        boolean varies = hasArrivals || best.afterStep() || loads.declarations() > firstDeclarations;
        return loads.vary() || (varies && best.requests() > requests) ? Optional.of(best.at()) : Optional.empty();
    }

    /** When the load peaks, if that is after the highest requests, as when a manifest starts with too many replicas. */
    Optional<Duration> laterLoadPeak() {
        return busiest.load() > best.load() && busiest.at().compareTo(best.at()) > 0
                ? Optional.of(busiest.at())
                : Optional.empty();
    }

    private void observe(Entry entry) {
        if (entry instanceof Change change && change.object() instanceof Pod pod) {
            count(pod, !change.removed() && pod.isActive());
            if (requests >= best.requests() || requests > busiest.requests()) {
                consider(false);
            }
        } else if (entry.about().equals(Stage.STEP)) {
            stepped = true;
            ActorContext world = cluster.world();
            world.at(world.now() + Baseline.STRIDE.toNanos(), Urgency.IDLE, () -> {
                // A step that changes usage may have lowered it, though the requests have yet to follow.
                consider(loads.declarations() == best.declarations());
                atLoadPoint();
            });
        }
    }

    private void atLoadPoint() {
        consider(false);
        nextPoint.ringBy(loads.nextPoint(), Urgency.IDLE);
    }

    private void consider(boolean winsTie) {
        double load = loads.level();
        if (load > busiest.load() || (load == busiest.load() && requests > busiest.requests())) {
            busiest = new Moment(cluster.elapsed(), requests, load, loads.declarations(), stepped);
        }
        if (requests >= best.requests()) {
            if (requests > best.requests() || load > best.load() || (winsTie && load >= best.load())) {
                boolean afterStep = requests > best.requests() ? stepped : best.afterStep();
                best = new Moment(cluster.elapsed(), requests, load, loads.declarations(), afterStep);
            }
        }
    }

    private void count(Pod pod, boolean active) {
        Share share = shares.get(pod.key());
        if (share != null && !active) {
            shares.remove(pod.key());
            add(share, -1);
        } else if (share == null && active && !WorkloadTracker.isTiedToNode(pod)) {
            share = new Share(demands.computeIfAbsent(Workloads.of(cluster.server(), pod), Demand::new), weigh(pod));
            shares.put(pod.key(), share);
            add(share, 1);
        }
    }

    private void add(Share share, int sign) {
        Demand demand = share.demand();
        demand.pods += sign;
        demand.weight += sign * share.weight();
        @Nullable Account account = cluster.availability().of(demand.workload);
        int wanted = account == null ? demand.pods : account.wanted();
        requests -= demand.counted;
        demand.counted = demand.pods > wanted ? demand.weight / demand.pods * wanted : demand.weight;
        requests += demand.counted;
        if (demand.pods == 0) {
            demands.remove(demand.workload);
        }
    }

    /** A pod without requests still counts for something. */
    private long weigh(Pod pod) {
        long weight = 1;
        for (Map.Entry<String, Long> resource : allocatable.entrySet()) {
            double share =
                    (double) pod.spec().requests().get(resource.getKey()) / (double) Math.max(1, resource.getValue());
            weight += (long) (Math.min(1, share) * WHOLE_CLUSTER);
        }
        return weight;
    }
}
