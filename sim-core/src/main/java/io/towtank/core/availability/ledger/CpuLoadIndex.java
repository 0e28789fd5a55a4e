package io.towtank.core.availability.ledger;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Maps each CPU load to the pods that serve it, and to the accounts of those pods. */
final class CpuLoadIndex {
    private final EventLoop loop;
    private final Map<CpuLoad, TrackedLoad> loads = new LinkedHashMap<>();
    private @Nullable Function<Pod, List<CpuLoad.Share>> sharesOf;

    CpuLoadIndex(EventLoop loop) {
        this.loop = loop;
    }

    /** A load that no longer applies to any pod or template is marked as superseded. */
    void replace(Function<Pod, List<CpuLoad.Share>> shares, Collection<TrackedAccount> accounts) {
        sharesOf = shares;
        loads.values().forEach(tracked -> tracked.setSuperseded(true));
        for (TrackedAccount account : accounts) {
            if (account instanceof TrackedWorkload workload) {
                tieTemplate(workload);
                workload.members.forEach(this::tie);
            }
        }
    }

    void tie(TrackedPod tracked) {
        if (sharesOf != null) {
            addServing(tracked, tracked.serves ? -1 : 0);
            tracked.shares = tie(sharesOf.apply(Resizes.applied(tracked.pod)), tracked.workload, tracked.group);
            addServing(tracked, tracked.serves ? 1 : 0);
        }
    }

    /** A load also applies to a workload whose pods are never created. */
    void tieTemplate(TrackedWorkload workload) {
        LabelGroup group = workload.template;
        Pod pod = sharesOf == null ? null : workload.templatePod();
        if (sharesOf != null && group != null && pod != null) {
            tie(sharesOf.apply(pod), workload, group);
        }
    }

    private List<CpuLoad.Share> tie(List<CpuLoad.Share> shares, TrackedWorkload workload, LabelGroup group) {
        for (CpuLoad.Share share : shares) {
            TrackedLoad tracked = trackedLoadOf(share.load());
            tracked.setSuperseded(false);
            workload.addLoad(tracked);
            group.addLoad(tracked);
        }
        return shares;
    }

    void addServing(TrackedPod tracked, int more) {
        if (more != 0 && !tracked.shares.isEmpty()) {
            tracked.shares.forEach(share -> trackedLoadOf(share.load()).addServing(share.capacity(), more));
        }
    }

    private TrackedLoad trackedLoadOf(CpuLoad load) {
        return loads.computeIfAbsent(load, absent -> new TrackedLoad(load, loop));
    }

    double unservedShare() {
        return loads.isEmpty() ? Double.NaN : TrackedLoad.unservedShare(loads.values());
    }
}
