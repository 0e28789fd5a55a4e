package io.towtank.core.kubelet;

import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How the kernel divides a node's CPU at one moment, down the tree of cgroups: QoS classes, pods, containers. */
final class CpuShares {
    private static final long LEAST_WEIGHT = 2;

    private final Map<ContainerUsage, Cgroup> containers = new HashMap<>();

    /** Which limits bind, and who gets all that it wants. While this stays, shares follow the demands linearly. */
    private final BitSet regime = new BitSet();

    private int nextBit;

    private static final class Cgroup {
        final List<Cgroup> children = new ArrayList<>(0);
        final long limit;
        long request;
        double asked;
        double granted;

        /** The part of what a container asks for that is its own, and no share of a load. */
        double own;

        Cgroup(long request, long limit) {
            this.request = request;
            this.limit = limit;
        }

        void add(Cgroup child) {
            children.add(child);
            asked += child.wanted();
        }

        double wanted() {
            return limit > 0 ? Math.min(asked, (double) limit) : asked;
        }

        long weight() {
            return Math.max(LEAST_WEIGHT, request * 1024 / 1000);
        }
    }

    /** @param capacity in millicores; 0 stands for no bound */
    CpuShares(Iterable<PodWorker> workers, long capacity, long time) {
        Cgroup root = new Cgroup(0, capacity);
        Cgroup burstable = new Cgroup(0, 0);
        Cgroup bestEffort = new Cgroup(0, 0);
        for (PodWorker worker : workers) {
            Cgroup pod = cgroupOf(worker, time);
            if (!pod.children.isEmpty()) {
                switch (worker.pod().spec().qosClass()) {
                    case GUARANTEED -> root.add(pod);
                    case BEST_EFFORT -> bestEffort.add(pod);
                    case BURSTABLE -> {
                        burstable.add(pod);
                        burstable.request += pod.request;
                    }
                }
            }
        }
        root.add(burstable);
        root.add(bestEffort);
        grant(root, root.wanted());
    }

    private Cgroup cgroupOf(PodWorker worker, long time) {
        PodSpec spec = worker.pod().spec();
        Cgroup pod = new Cgroup(spec.requests().cpu(), NodeUsage.podLimit(spec, Resources.CPU));
        for (ContainerUsage container : worker.containers) {
            Demand demand = container.demandAt(time);
            if (demand != null) {
                Cgroup leaf = new Cgroup(
                        demand.spec().requests().cpu(), demand.spec().limits().cpu());
                leaf.asked = (double) demand.cpuAt(time);
                leaf.own = (double) demand.ownCpuAt(time);
                containers.put(container, leaf);
                pod.add(leaf);
            }
        }
        return pod;
    }

    /** Those who want least for their weight are served first, and the rest divide what they leave. */
    private void grant(Cgroup group, double amount) {
        group.granted = amount;
        regime.set(nextBit++, group.wanted() < group.asked);
        regime.set(nextBit++, amount < group.wanted());
        regime.set(nextBit++, amount < group.own);
        if (amount >= group.asked) {
            group.children.forEach(child -> child.granted = child.wanted());
        } else {
            List<Cgroup> modestFirst = new ArrayList<>(group.children);
            modestFirst.sort(Comparator.comparingDouble(child -> child.wanted() / (double) child.weight()));
            double left = amount;
            long weights = modestFirst.stream().mapToLong(Cgroup::weight).sum();
            for (Cgroup child : modestFirst) {
                child.granted = Math.min(child.wanted(), left * (double) child.weight() / (double) weights);
                left -= child.granted;
                weights -= child.weight();
            }
        }
        group.children.forEach(child -> grant(child, child.granted));
    }

    /** In millicores. */
    double granted(ContainerUsage container) {
        Cgroup leaf = containers.get(container);
        return leaf == null ? 0 : leaf.granted;
    }

    /** The millicores of its share of a load that are within its limit, and that it does not get. */
    double lostShare(ContainerUsage container) {
        Cgroup leaf = containers.get(container);
        return leaf == null ? 0 : Math.max(0, leaf.wanted() - Math.max(leaf.granted, leaf.own));
    }

    boolean hasSameRegime(CpuShares other) {
        return regime.equals(other.regime);
    }
}
