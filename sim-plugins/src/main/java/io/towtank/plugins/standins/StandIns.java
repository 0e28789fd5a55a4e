package io.towtank.plugins.standins;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The component {@code stand-ins}, which runs whenever there is a {@link StandIn}. */
final class StandIns implements Component {
    static final Gap BEYOND = new Gap(
            "stand-in",
            "A stand-in cannot follow its resource: a path leads to no usable value; an autoscaler scales the resource;"
                    + " a Service or budget selects its pods by labels that only the operator knows; or, in a dump, a"
                    + " change needs pods that are no copies.");

    @Override
    public String name() {
        return "stand-ins";
    }

    @Override
    public List<Section> sections() {
        return List.of(new Section(
                "standIns",
                "How the custom resources of operators run pods.",
                setup -> StandIn.form().list(),
                input -> input.elements().stream()
                        .map(StandIn.form()::check)
                        .map(StandIn::read)
                        .toList()));
    }

    @Override
    public boolean actsOn(Kind<?> kind, Setup setup) {
        return setup.extensions(StandIn.class).stream().anyMatch(standIn -> standIn.kind.equals(kind));
    }

    @Override
    public boolean runs(Setup setup) {
        return !setup.extensions(StandIn.class).isEmpty();
    }

    @Override
    public Actor install(Setup setup) {
        if (!runs(setup)) {
            return context -> {};
        }
        Map<Kind<?>, StandIn> byKind = new LinkedHashMap<>();
        setup.extensions(StandIn.class).forEach(standIn -> byKind.put(standIn.kind, standIn));
        List<Actor> actors = byKind.values().stream()
                .map(standIn -> StandInController.actor(standIn, setup))
                .toList();
        return context -> actors.forEach(actor -> actor.start(context));
    }

    /** For {@code ServiceLoader}, which needs a public class. No code outside this package can name it. */
    public static final class Service implements Extension {
        @Override
        public List<Extension> includes() {
            return List.of(new StandIns());
        }
    }
}
