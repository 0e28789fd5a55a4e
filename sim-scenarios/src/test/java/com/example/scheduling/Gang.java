package com.example.scheduling;

import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Permit;
import io.towtank.core.scheduler.PermitPlugin;
import io.towtank.core.scheduler.PluginFactory;
import io.towtank.core.scheduler.WaitingPod;
import java.time.Duration;
import java.util.List;

/** Binds the pods that share a label only once all of them hold room. */
final class Gang implements PermitPlugin {
    record Args(String label, int size, Duration timeout) {}

    static final PluginFactory FACTORY = PluginFactory.of("Gang", Args.class, Gang::new);

    private final Args args;
    private final Handle handle;

    Gang(Args args, Handle handle) {
        this.args = args;
        this.handle = handle;
    }

    @Override
    public Permit permit(Pod pod, NodeInfo node) {
        String gang = pod.labels().get(args.label());
        if (gang == null) {
            return Permit.allow();
        }
        List<WaitingPod> mates = handle.waitingPods();
        mates.removeIf(other -> !gang.equals(other.pod().labels().get(args.label())));
        if (mates.size() + 1 < args.size()) {
            return Permit.waitAtMost(args.timeout());
        }
        mates.forEach(WaitingPod::allow);
        return Permit.allow();
    }
}
