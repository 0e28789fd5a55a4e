package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.actor.Extension;
import java.util.List;

/** Registers the built-in plugins. */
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
