package io.towtank.core.availability.ledger;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Maps each CPU load to the pods that serve it, and to the accounts of those pods. */
final class Loads {
    private final EventLoop loop;
    private final Map<CpuLoad, LoadTally> tallies = new LinkedHashMap<>();
    private @Nullable Function<Pod, List<CpuLoad.Share>> sharesOf;

    Loads(EventLoop loop) {
        this.loop = loop;
    }

    /** A load that no longer applies to any pod or template is marked as superseded. */
    void replace(Function<Pod, List<CpuLoad.Share>> shares, Collection<Tally> accounts) {
        sharesOf = shares;
        tallies.values().forEach(tally -> tally.setSuperseded(true));
        for (Tally account : accounts) {
            if (account instanceof WorkloadTally workload) {
                tieTemplate(workload);
                workload.members.forEach(this::tie);
            }
        }
    }

    void tie(TrackedPod tracked) {
        if (sharesOf != null) {
            addServing(tracked, tracked.serves ? -1 : 0);
            tracked.shares = tie(sharesOf.apply(tracked.pod), tracked.workload, tracked.group);
            addServing(tracked, tracked.serves ? 1 : 0);
        }
    }

    /** A load also applies to a workload whose pods are never created. */
    void tieTemplate(WorkloadTally workload) {
        LabelGroup group = workload.template;
        Fields template = workload.podTemplate();
        if (sharesOf != null && group != null && template != null) {
            Meta meta = Meta.named(workload.key().namespace(), workload.key().name());
            tie(sharesOf.apply(Pod.of(meta.withLabels(group.labels), template.object("spec"))), workload, group);
        }
    }

    private List<CpuLoad.Share> tie(List<CpuLoad.Share> shares, WorkloadTally workload, LabelGroup group) {
        for (CpuLoad.Share share : shares) {
            LoadTally tally = tallyOf(share.load());
            tally.setSuperseded(false);
            workload.addLoad(tally);
            group.addLoad(tally);
        }
        return shares;
    }

    void addServing(TrackedPod tracked, int more) {
        if (more != 0) {
            tracked.shares.forEach(share -> tallyOf(share.load()).addServing(share.capacity(), more));
        }
    }

    private LoadTally tallyOf(CpuLoad load) {
        return tallies.computeIfAbsent(load, absent -> new LoadTally(load, loop));
    }

    double unservedShare() {
        return tallies.isEmpty() ? Double.NaN : LoadTally.unservedShare(tallies.values());
    }
}
