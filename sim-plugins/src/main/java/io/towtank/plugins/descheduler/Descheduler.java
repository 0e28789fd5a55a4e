package io.towtank.plugins.descheduler;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.manifest.Document;
import io.towtank.plugins.shared.Settings;
import java.util.List;
import java.util.Optional;

/** The component {@code descheduler}, which runs when there is a policy. */
final class Descheduler implements Component {
    private static final String KIND = "DeschedulerPolicy";

    @Override
    public String name() {
        return "descheduler";
    }

    @Override
    public List<String> configurationKinds() {
        return List.of(KIND);
    }

    @Override
    public boolean runs(Setup setup) {
        return setup.configuration(KIND).isPresent();
    }

    @Override
    public List<Section> sections() {
        return List.of(DeschedulerSettings.SECTION);
    }

    @Override
    public boolean movesPods() {
        return true;
    }

    @Override
    public Actor install(Setup setup) {
        Findings findings = new Findings();
        setup.provide(DeschedulerFindings.class, findings);
        Optional<DeschedulerSettings> given = Settings.inForce(setup, DeschedulerSettings.class);
        Optional<Document> document = setup.configuration(KIND);
        if (document.isEmpty()) {
            String idle = "the descheduler does nothing without a " + KIND;
            given.ifPresent(unused -> setup.world().mistake("idle-descheduler", idle));
            return context -> context.mistake("idle-descheduler", idle);
        }
        Policy policy = new PolicyReader(setup, document.get()).read();
        DeschedulerSettings settings = given.orElseGet(DeschedulerSettings::once);
        LoopDetector loops = new LoopDetector(setup.server(), findings);
        return context -> new DeschedulerLoop(context, policy, settings, findings, loops).start();
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new Descheduler());
        }
    }
}
