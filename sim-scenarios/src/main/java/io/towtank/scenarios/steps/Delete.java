package io.towtank.scenarios.steps;

import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.Deletion;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Pod;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** {@code delete}: as {@code kubectl delete}. */
record Delete(Target target, Deletion options) implements Step {
    /** The fields that a deletion shares with an eviction. */
    static final Form WITH_GRACE = Target.OBJECTS.field(
            "gracePeriodSeconds", Types.COUNT, "Seconds that a pod has to stop. The default is its own.");

    private static final Form FORM = WITH_GRACE.field(
            "cascade",
            Types.oneOf("background", "foreground", "orphan"),
            "background",
            "What becomes of its dependents.");

    static final StepKind KIND = new StepKind("delete", "As kubectl delete.", FORM, Delete::read);

    static Step read(Input input) {
        Target target = Target.read(input, FORM);
        String cascade = input.get("cascade")
                .or("background", word -> word.oneOf("value", List.of("background", "foreground", "orphan")));
        return new Delete(
                target,
                gracePeriod(input).withPropagation(Deletion.Propagation.valueOf(cascade.toUpperCase(Locale.ROOT))));
    }

    static Deletion gracePeriod(Input step) {
        return step.get("gracePeriodSeconds")
                .or(
                        Deletion.DEFAULT,
                        seconds -> Deletion.DEFAULT.withGraceSeconds(seconds.integer(0, Integer.MAX_VALUE)));
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        deleteAll(stage, stage.find(target, "").iterator());
    }

    /** kubectl deletes one object after another. That shows with force, as each pod's room is then free at once. */
    private void deleteAll(Stage stage, Iterator<ApiObject> objects) {
        while (objects.hasNext()) {
            ApiObject object = objects.next();
            if (stage.server().get(object.key()) != null) {
                stage.server().delete(object.key(), options);
            }
            boolean forced = object instanceof Pod && Long.valueOf(0).equals(options.graceSeconds());
            long pause = forced && objects.hasNext() ? stage.context().draw(Latencies.API_CALL) : 0;
            if (pause > 0) {
                stage.context().after(pause, () -> deleteRest(stage, objects));
                return;
            }
        }
    }

    private void deleteRest(Stage stage, Iterator<ApiObject> objects) {
        try {
            deleteAll(stage, objects);
        } catch (ApiException refusal) {
            throw stage.input().error(refusal.getMessage());
        }
    }
}
