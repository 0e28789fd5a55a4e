package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Extension;
import io.towtank.core.manifest.Input;
import io.towtank.plugins.shared.Settings;
import java.util.List;
import java.util.Map;

/**
 * Turns the cluster autoscaler on, and says how it is run. Of several settings that are given, the last replaces the
 * others.
 *
 * <pre>{@code Simulation.builder().with(group, AutoscalerSettings.of(Map.of("expander", "most-pods")))}</pre>
 */
public final class AutoscalerSettings implements Extension {
    private final Input flags;
    private final boolean ignoresSpreadFallback;

    private AutoscalerSettings(Input flags, boolean ignoresSpreadFallback) {
        this.flags = flags;
        this.ignoresSpreadFallback = ignoresSpreadFallback;
    }

    public static AutoscalerSettings defaults() {
        return of(Map.of());
    }

    /** Takes the flags by name, without leading dashes. They are validated when the simulation is built. */
    public static AutoscalerSettings of(Map<String, ?> flags) {
        return new AutoscalerSettings(Settings.flags(flags, "autoscaler flags"), false);
    }

    /** Reads a scenario's {@code autoscaler}. */
    public static AutoscalerSettings of(Input section) {
        section.only("flags", "spreadFallback");
        String mode = section.get("spreadFallback").or("", word -> word.oneOf("value", List.of("follow", "ignore")));
        return new AutoscalerSettings(section.get("flags"), mode.equals("ignore"));
    }

    Input flags() {
        return flags;
    }

    /** Whether scale-up obeys a spread constraint even for a pod that the scheduler has let fall back from it. */
    boolean ignoresSpreadFallback() {
        return ignoresSpreadFallback;
    }
}
