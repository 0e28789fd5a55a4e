package io.towtank.core.scheduler;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.FeatureGates;
import io.towtank.core.actor.Setup;
import io.towtank.core.manifest.Document;
import java.util.List;
import java.util.Optional;

/** kube-scheduler, as the component {@code scheduler}. */
final class SchedulerComponent implements Component {
    @Override
    public String name() {
        return "scheduler";
    }

    @Override
    public List<String> configurationKinds() {
        return List.of(SchedulerConfig.KIND);
    }

    @Override
    public boolean isEssential() {
        return true;
    }

    @Override
    public Actor install(Setup setup) {
        setup.provide(FeatureGates.class, setup.featureGates());
        ProfileReader reader = new ProfileReader(setup);
        Optional<Document> document = setup.configuration(SchedulerConfig.KIND);
        ProfileConfig unconfigured = reader.unconfigured(document.isEmpty());
        setup.provide(Sandbox.Source.class, new Sandbox.Source(unconfigured));
        SchedulerConfig configuration = document.isPresent()
                ? SchedulerConfig.read(document.get().input(), reader, setup.world())
                : SchedulerConfig.of(unconfigured);
        setup.provide(EnabledPlugins.class, new EnabledPlugins(configuration.profiles()));
        setup.provide(Placements.class, new Placements());
        List<DecisionListener> listeners = setup.extensions(DecisionListener.class);
        return context -> new Scheduler(context, configuration, listeners).start();
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new SchedulerComponent());
        }
    }
}
