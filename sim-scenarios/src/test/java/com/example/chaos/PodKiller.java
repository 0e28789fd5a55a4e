package com.example.chaos;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Extension;
import io.towtank.core.actor.Section;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.Deletion;
import io.towtank.core.model.Kind;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.util.List;

public final class PodKiller implements Component {
    private static final Form FORM = Form.EMPTY.required("after", Types.DURATION, "When it deletes every pod.");

    private record Settings(long after) implements Extension {}

    @Override
    public String name() {
        return "pod-killer";
    }

    @Override
    public List<Section> sections() {
        return List.of(Section.of(
                "podKiller",
                "Deletes all pods once.",
                FORM,
                input -> new Settings(input.get("after").duration())));
    }

    @Override
    public boolean movesPods() {
        return true;
    }

    @Override
    public Actor install(Setup setup) {
        return context -> {
            for (Settings settings : setup.extensions(Settings.class)) {
                context.after(
                        settings.after(),
                        () -> context.view(Kind.POD)
                                .list()
                                .forEach(pod -> context.api().delete(pod.key(), Deletion.DEFAULT)));
            }
        };
    }
}
