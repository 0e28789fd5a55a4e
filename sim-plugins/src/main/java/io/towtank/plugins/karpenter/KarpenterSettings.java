package io.towtank.plugins.karpenter;

import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.engine.Range;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.plugins.shared.Settings;
import java.util.List;
import java.util.Map;

/**
 * Says how Karpenter is run. A NodePool switches it on, with or without these.
 *
 * <pre>{@code Simulation.builder().with(KarpenterSettings.of(Map.of("preference-policy", "Ignore")))}</pre>
 */
public final class KarpenterSettings implements Extension {
    static final Section SECTION = new Section(
            "karpenter",
            "How Karpenter is run. A NodePool switches it on.",
            setup -> form(Options.flagsType()),
            input -> List.of(of(input)));

    private static final Range PROVISIONING = Range.ofMillis(90_000, 90_000);

    final Input flags;
    final Range provisioning;

    private KarpenterSettings(Input flags, Range provisioning) {
        this.flags = flags;
        this.provisioning = provisioning;
    }

    private static Form form(ValueType flags) {
        return Form.EMPTY
                .field("provisioning", Types.RANGE, "90s", "From the launch of a machine until its node is Ready.")
                .field("flags", flags, "Karpenter's flags, by their own names and without the dashes in front.");
    }

    /** Takes the flags by name, without leading dashes. They are validated when the simulation is built. */
    public static KarpenterSettings of(Map<String, ?> flags) {
        return new KarpenterSettings(Settings.flags(flags, "karpenter flags"), PROVISIONING);
    }

    private static KarpenterSettings of(Input section) {
        form(Types.OBJECT).check(section);
        return new KarpenterSettings(
                section.get("flags"), section.get("provisioning").or(PROVISIONING, Input::range));
    }

    /** A copy with another time from the launch of a machine until its node is Ready. */
    public KarpenterSettings withProvisioning(Range time) {
        return new KarpenterSettings(flags, time);
    }
}
