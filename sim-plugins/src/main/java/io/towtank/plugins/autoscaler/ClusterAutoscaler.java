package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.FeatureGates;
import io.towtank.core.actor.Setup;
import io.towtank.core.internal.control.Flags;
import io.towtank.plugins.internal.Settings;
import java.util.List;

/** cluster-autoscaler, as the component {@code autoscaler}. It runs when {@link AutoscalerSettings} are given. */
final class ClusterAutoscaler implements Component {
    @Override
    public String name() {
        return "autoscaler";
    }

    @Override
    public boolean runs(Setup setup) {
        return !setup.extensions(AutoscalerSettings.class).isEmpty();
    }

    @Override
    public Actor install(Setup setup) {
        // Few runs start it later, and the others should not pay for reading its flags.
        return Settings.inForce(setup, AutoscalerSettings.class)
                .map(settings -> configured(setup, settings))
                .orElse(context ->
                        configured(setup, AutoscalerSettings.defaults()).start(context));
    }

    private static Actor configured(Setup setup, AutoscalerSettings settings) {
        Flags flags = new Flags(settings.flags());
        boolean fallback = setup.featureGates().isEnabled(FeatureGates.SPREAD_FALLBACK);
        if (settings.keepsSpreadHard() && !fallback) {
            setup.world()
                    .warn("the autoscaler's spreadFallback has no effect without the feature gate "
                            + FeatureGates.SPREAD_FALLBACK);
        }
        Options options = new Options(flags, settings.keepsSpreadHard(), fallback);
        List<ExpanderFactory> chain =
                Expanders.chain(flags.get("expander"), setup.extensions(ExpanderFactory.class), options.namespace);
        flags.refuseOthers(UpstreamFlags.names(), setup.world()::warn);
        return context -> new Loop(context, options, chain).start();
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new ClusterAutoscaler());
        }
    }
}
