package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects the findings of one simulation, across restarts of the descheduler. */
final class Findings implements DeschedulerFindings {
    record Loop(long time, Key<?> workload, String strategy, Optional<String> schedulerPlugin, String message)
            implements EvictionLoop {}

    record WouldEvict(long time, Key<Pod> pod, String node, String profile, String strategy, String why)
            implements DryRunEviction {}

    private static final int MAX_LISTED = 200_000;

    private final List<EvictionLoop> loops = new ArrayList<>();
    private final List<DryRunEviction> wouldEvict = new ArrayList<>();
    private final Set<List<Object>> reportedLoops = new HashSet<>();
    private final Set<String> listedUids = new HashSet<>();

    @Override
    public List<EvictionLoop> loops() {
        return Collections.unmodifiableList(loops);
    }

    @Override
    public List<DryRunEviction> wouldEvict() {
        return Collections.unmodifiableList(wouldEvict);
    }

    void add(EvictionLoop loop, ActorContext context) {
        if (reportedLoops.add(List.of(loop.workload(), loop.strategy()))) {
            loops.add(loop);
            context.finding("eviction-loop", loop.message());
            context.note(loop.workload(), loop::message);
        }
    }

    void addDryRun(PendingEviction request, ActorContext context) {
        Pod pod = request.pod;
        if (listedUids.contains(pod.uid())) {
            return;
        }
        if (wouldEvict.size() == MAX_LISTED) {
            context.finding("too-many", "the descheduler's dry run lists only the first " + MAX_LISTED + " pods");
            return;
        }
        DryRunEviction entry = new WouldEvict(
                context.now(), pod.key(), pod.nodeName(), request.profile, request.strategy, request.why.get());
        listedUids.add(pod.uid());
        wouldEvict.add(entry);
        context.note(pod.key(), () -> entry.strategy() + " would evict it from " + entry.node() + ": " + entry.why());
    }
}
