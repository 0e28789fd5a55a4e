package io.towtank.plugins.controllers;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.Kind;
import io.towtank.core.schema.ValueType;
import io.towtank.plugins.controllers.dump.MissingOwners;
import io.towtank.plugins.controllers.job.CronJobController;
import io.towtank.plugins.shared.Settings;
import java.util.List;
import java.util.Map;

/** Starts the stock controllers, each as an actor of its own, under its upstream name. */
final class ControllerManager implements Component {
    @Override
    public String name() {
        return "controllers";
    }

    @Override
    public Document prepare(Document object, Setup setup) {
        if (object.kind().equals(Kind.CRON_JOB.name()) && object.apiVersion().equals(Kind.CRON_JOB.apiVersion())) {
            CronJobController.checkSchedule(object.input());
        }
        return object;
    }

    @Override
    public boolean isEssential() {
        return true;
    }

    @Override
    public List<Section> sections() {
        return List.of(ControllerSettings.SECTION);
    }

    @Override
    public Actor install(Setup setup) {
        ControllerSettings settings =
                Settings.inForce(setup, ControllerSettings.class).orElseGet(ControllerSettings::defaults);
        Flags flags = new Flags(settings.flags());
        if (runs(setup)) {
            MissingOwners.infer(setup.server(), setup.world());
        }
        Map<String, Actor> controllers = StockControllers.all(setup, flags, settings.conditionTaints());
        EnabledControllers.of(flags).applyTo(controllers.keySet(), setup.world());
        flags.refuseOthers(UpstreamNames.flags(), UpstreamNames.DECISIVE_FLAGS, setup.world());
        return context -> controllers.forEach(context::spawn);
    }

    static ValueType flagsType(Setup setup) {
        Flags flags = new Flags(ControllerSettings.defaults().flags());
        StockControllers.all(setup, flags, List.of());
        EnabledControllers.of(flags);
        return flags.type(UpstreamNames.flags());
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new ControllerManager());
        }
    }
}
