package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Extension;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Turns the cluster autoscaler on.
 *
 * <pre>{@code Simulation.builder().with(group, AutoscalerSettings.of(Map.of("expander", "most-pods")))}</pre>
 */
public final class AutoscalerSettings implements Extension {
    private final Input flags;
    private final boolean keepsSpreadHard;

    private AutoscalerSettings(Input flags, boolean keepsSpreadHard) {
        this.flags = flags;
        this.keepsSpreadHard = keepsSpreadHard;
    }

    /** Every flag at its default. */
    public static AutoscalerSettings defaults() {
        return of(Map.of());
    }

    /** cluster-autoscaler's flags, by their own names and without the dashes in front. */
    public static AutoscalerSettings of(Map<String, ?> flags) {
        return new AutoscalerSettings(Input.of(Fields.from(new TreeMap<>(flags)), "autoscaler flags"), false);
    }

    /** Reads a scenario's {@code autoscaler}. */
    public static AutoscalerSettings of(Input section) {
        section.only("flags", "spreadFallback");
        String mode = section.get("spreadFallback").or("", word -> word.oneOf("value", List.of("follow", "ignore")));
        return new AutoscalerSettings(section.get("flags"), mode.equals("ignore"));
    }

    /**
     * These settings, for an autoscaler that adds nodes only where a spread constraint allows, even for a pod that
     * has fallen back for want of such a node: KEP-3990's first option.
     */
    public AutoscalerSettings ignoringSpreadFallback() {
        return new AutoscalerSettings(flags, true);
    }

    Input flags() {
        return flags;
    }

    boolean keepsSpreadHard() {
        return keepsSpreadHard;
    }
}
