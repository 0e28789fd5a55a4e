package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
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
    static final Section SECTION = new Section(
            "autoscaler",
            "Turns the cluster autoscaler on; `{}` leaves every flag at its default.",
            setup -> form(ClusterAutoscaler.flagsType(setup)),
            input -> List.of(of(input)));

    private final Input flags;
    private final boolean ignoresSpreadFallback;

    private AutoscalerSettings(Input flags, boolean ignoresSpreadFallback) {
        this.flags = flags;
        this.ignoresSpreadFallback = ignoresSpreadFallback;
    }

    private static Form form(ValueType flags) {
        return Form.EMPTY
                .field(
                        "flags",
                        flags,
                        "cluster-autoscaler's flags, by their own names and without the dashes in front.")
                .field(
                        "spreadFallback",
                        Types.oneOf("follow", "ignore"),
                        "follow",
                        "`follow`: a pod whose spread has fallen back may get a node in any zone. `ignore`: only where its constraint allows.");
    }

    /** Every flag at its default. */
    public static AutoscalerSettings defaults() {
        return of(Map.of());
    }

    /** Takes the flags by name, without leading dashes. They are validated when the simulation is built. */
    public static AutoscalerSettings of(Map<String, ?> flags) {
        return new AutoscalerSettings(Settings.flags(flags, "autoscaler flags"), false);
    }

    /** Reads a scenario's {@code autoscaler}. */
    public static AutoscalerSettings of(Input section) {
        form(Types.OBJECT).check(section);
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
