package io.towtank.plugins.scheduler;

import io.towtank.core.model.HostPort;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.Rejection;
import java.util.List;

/** Keeps two pods from taking the same port of a node. */
final class NodePorts implements FilterPlugin {
    private static final Rejection TAKEN = Rejection.of("node(s) didn't have free ports for the requested pod ports");

    @Override
    public Filtering prepareFilter(Pod pod) {
        if (pod.spec().hostPorts().isEmpty()) {
            return Filtering.skip();
        }
        return Filtering.by(Filtering.Reads.NODE, node -> {
            List<Pod> others = node.pods();
            for (int i = 0; i < others.size(); i++) {
                if (conflict(pod, others.get(i))) {
                    return TAKEN;
                }
            }
            return null;
        });
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(Kind.NODE, (before, after) -> before == null ? Hints.ALL : Hints.NONE);
        hints.on(
                Kind.POD,
                (before, after) ->
                        before != null && Hints.freesRoom(before, after) ? pod -> conflict(pod, before) : Hints.NONE);
    }

    private static boolean conflict(Pod pod, Pod other) {
        List<HostPort> taken = other.spec().hostPorts();
        for (int i = 0; i < taken.size(); i++) {
            for (HostPort wanted : pod.spec().hostPorts()) {
                if (wanted.conflictsWith(taken.get(i))) {
                    return true;
                }
            }
        }
        return false;
    }
}
