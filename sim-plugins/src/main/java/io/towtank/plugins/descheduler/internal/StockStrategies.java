package io.towtank.plugins.descheduler.internal;

import io.towtank.core.actor.Extension;
import java.util.List;

/** Brings the stock plugins into a simulation. */
public final class StockStrategies implements Extension {
    @Override
    public List<Extension> includes() {
        return List.of(
                new DefaultEvictor(),
                new HighNodeUtilization(),
                new LowNodeUtilization(),
                new PodLifeTime(),
                new RemoveDuplicates(),
                new RemoveFailedPods(),
                new RemovePodsHavingTooManyRestarts(),
                new RemovePodsViolatingInterPodAntiAffinity(),
                new RemovePodsViolatingNodeAffinity(),
                new RemovePodsViolatingNodeTaints(),
                new RemovePodsViolatingTopologySpreadConstraint());
    }
}
