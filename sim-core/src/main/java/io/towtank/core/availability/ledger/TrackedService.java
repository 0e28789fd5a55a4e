package io.towtank.core.availability.ledger;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;

/** The account of a Service, which is the sum of the label groups that it selects. */
final class TrackedService extends TrackedAccount {
    final Set<LabelGroup> groups = new LinkedHashSet<>(4);

    /** Empty once the Service is gone, or has lost its selector. */
    Labels selector = Labels.NONE;

    int templates;
    int wantedByTemplates;

    private final ServiceIndex namespace;

    TrackedService(Key<?> key, ServiceIndex namespace, EventLoop loop) {
        super(key, loop);
        this.namespace = namespace;
    }

    @Override
    int countWanted() {
        if (selector.isEmpty() || namespace.terminating) {
            return 0;
        }
        return wantedByTemplates > 0 ? wantedByTemplates : Math.max(activePods, templates > 0 ? 0 : 1);
    }

    @Override
    Stream<TrackedPod> pods() {
        return groups.stream().flatMap(group -> group.pods.toList().stream());
    }
}
