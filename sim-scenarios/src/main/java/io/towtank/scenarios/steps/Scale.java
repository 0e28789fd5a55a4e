package io.towtank.scenarios.steps;

import io.towtank.core.api.rules.Kinds;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Scalable;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** {@code scale}: as {@code kubectl scale}. */
record Scale(Target target, int replicas) implements Step {
    private static final Form FORM = Target.OBJECTS.required("replicas", Types.COUNT, "The new number of replicas.");

    static final StepKind KIND = new StepKind("scale", "As kubectl scale.", FORM, Scale::read);

    static Step read(Input input) {
        return new Scale(Target.read(input, FORM), input.get("replicas").integer(0, Integer.MAX_VALUE));
    }

    @Override
    public void verify(Roster roster) {
        List<Kind<?>> scalable = Stream.concat(
                        roster.simulation().server().kinds().stream(), Stream.<Kind<?>>of(target.verify(roster)))
                .filter(kind -> roster.simulation().service(Kinds.class).scale(kind) != null)
                .distinct()
                .toList();
        target.verify(roster, scalable);
    }

    @Override
    public void run(Stage stage) {
        for (ApiObject object : stage.find(target, " to " + replicas)) {
            Scalable scale =
                    Objects.requireNonNull(stage.context().service(Kinds.class).scale(object.kind()));
            stage.server().patchScale(scale.kind().cast(object), old -> scale.scaled(old, replicas));
        }
    }
}
