package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.FeatureGates;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.plugins.shared.Settings;
import java.util.List;

/** cluster-autoscaler, as the component {@code autoscaler}. It runs when {@link AutoscalerSettings} are given. */
final class ClusterAutoscaler implements Component {
    private static final Gap UNCONFIGURED = new Gap(
            "autoscaler-settings",
            "A Deployment runs the cluster autoscaler's image, and the component `autoscaler` has no settings.");

    @Override
    public String name() {
        return "autoscaler";
    }

    @Override
    public boolean runs(Setup setup) {
        return !setup.extensions(AutoscalerSettings.class).isEmpty();
    }

    /** Reports a gap for an autoscaler's Deployment in a dump, since a dump lacks the limits of the node groups. */
    @Override
    public Document prepare(Document object, Setup setup) {
        if (object.kind().equals(Kind.DEPLOYMENT.name()) && !runs(setup) && isAutoscaler(object.content())) {
            Input metadata = object.input().get("metadata");
            setup.world()
                    .report(UNCONFIGURED
                            .about(
                                    Kind.DEPLOYMENT.key(
                                            metadata.get("namespace").string(""),
                                            metadata.get("name").string("")),
                                    "it runs the cluster autoscaler, which adds no node here until a Scenario has an autoscaler section")
                            .affectingAll());
        }
        return object;
    }

    private static boolean isAutoscaler(Fields deployment) {
        return deployment.get("spec") instanceof Fields spec
                && spec.get("template") instanceof Fields template
                && template.get("spec") instanceof Fields pod
                && pod.get("containers") instanceof List<?> containers
                && containers.stream()
                        .anyMatch(each -> each instanceof Fields container
                                && container.get("image") instanceof String image
                                && image.matches("(.*/)?cluster-autoscaler([:@].*)?"));
    }

    @Override
    public List<Section> sections() {
        return List.of(AutoscalerSettings.SECTION);
    }

    @Override
    public boolean movesPods() {
        return true;
    }

    @Override
    public Actor install(Setup setup) {
        // Without settings, the default flags are read only if the component is started later.
        return Settings.inForce(setup, AutoscalerSettings.class)
                .map(settings -> createActor(setup, settings))
                .orElse(context ->
                        createActor(setup, AutoscalerSettings.defaults()).start(context));
    }

    private static Actor createActor(Setup setup, AutoscalerSettings settings) {
        return createActor(setup, settings, new Flags(settings.flags()));
    }

    private static Actor createActor(Setup setup, AutoscalerSettings settings, Flags flags) {
        boolean fallbackGateOn = setup.featureGates().isEnabled(FeatureGates.SPREAD_FALLBACK);
        if (settings.ignoresSpreadFallback() && !fallbackGateOn) {
            setup.world()
                    .mistake(
                            "gate-off",
                            "the autoscaler's spreadFallback has no effect without the feature gate "
                                    + FeatureGates.SPREAD_FALLBACK);
        }
        Options options = new Options(flags, setup.release(), settings.ignoresSpreadFallback(), fallbackGateOn);
        List<ExpanderFactory> expanderFactories =
                Expanders.chain(expanderFlag(flags), setup.extensions(ExpanderFactory.class), options.namespace);
        flags.refuseOthers(UpstreamFlags.names(), UpstreamFlags.AFFECTING_PLACEMENT, setup.world());
        return context -> new AutoscalerLoop(context, options, expanderFactories).start();
    }

    private static Input expanderFlag(Flags flags) {
        return flags.get(
                "expander",
                Types.TEXT.with("examples", List.of("least-waste", "least-nodes", "most-pods", "priority", "random")),
                "least-waste",
                "How it chooses among node groups: a name, or several with commas between them.");
    }

    /** Derives the schema of the flags by reading each one at its default. */
    static ValueType flagsType(Setup setup) {
        Flags flags = new Flags(AutoscalerSettings.defaults().flags());
        createActor(setup, AutoscalerSettings.defaults(), flags);
        return flags.type(UpstreamFlags.names());
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new ClusterAutoscaler());
        }
    }
}
