package io.towtank.core.kubelet;

import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pod's containers, for a reader that returns. Containers that have not changed for a while, on a node that has
 * never been short of CPU, are read from their demands alone, which touches far less memory.
 */
public final class PodStats {
    private final StatsProvider provider;
    private final Pod pod;
    private List<ContainerStats> containers = List.of();
    private long era = -1;
    private @Nullable NodeUsage node;
    private @Nullable List<ContainerStats> demands;
    private long demandsSince;

    PodStats(StatsProvider provider, Pod pod) {
        this.provider = provider;
        this.pod = pod;
    }

    /** What they use from that time on. */
    public List<ContainerStats> from(long time) {
        // A node that falls silent shows at once, though its listeners hear of it a moment later.
        if (era != provider.era()) {
            era = provider.era();
            containers = List.copyOf(provider.of(pod));
            node = !containers.isEmpty() && containers.get(0) instanceof ContainerUsage first ? first.node : null;
            demands = null;
        }
        if (node == null || node.hasContention()) {
            return containers;
        }
        if (demands == null) {
            demands = readDemands();
        }
        return time >= demandsSince ? demands : containers;
    }

    void forgetDemands() {
        demands = null;
    }

    private List<ContainerStats> readDemands() {
        List<ContainerStats> running = new ArrayList<>(containers.size());
        demandsSince = Times.NEVER;
        for (int i = 0; i < containers.size(); i++) {
            ContainerUsage container = (ContainerUsage) containers.get(i);
            container.setReader(this);
            Demand demand = container.demand();
            demandsSince = Math.max(demandsSince, container.demandSince());
            if (demand != null) {
                running.add(demand);
            }
        }
        return List.copyOf(running);
    }
}
