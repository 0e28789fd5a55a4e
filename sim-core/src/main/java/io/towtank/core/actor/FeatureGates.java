package io.towtank.core.actor;

import io.towtank.core.manifest.Input;
import java.util.List;

/**
 * Switches for what no release of Kubernetes has. All are off unless these are given.
 *
 * @param spreadFallback whether a spread constraint's {@code fallbackCriteria} act, as KEP-3990 proposes
 */
public record FeatureGates(boolean spreadFallback) implements Extension {
    /** The name of {@link #spreadFallback()} in a scenario. */
    public static final String SPREAD_FALLBACK = "PodTopologySpreadFallbackMode";

    /** Reads a scenario's {@code featureGates}. */
    public static FeatureGates of(Input input) {
        input.only("feature gate", List.of(SPREAD_FALLBACK));
        return new FeatureGates(input.get(SPREAD_FALLBACK).bool(false));
    }

    /** Those of the simulation that is being built: the last that were given. */
    public static FeatureGates of(Setup setup) {
        List<FeatureGates> given = setup.extensions(FeatureGates.class);
        return given.isEmpty() ? new FeatureGates(false) : given.get(given.size() - 1);
    }
}
