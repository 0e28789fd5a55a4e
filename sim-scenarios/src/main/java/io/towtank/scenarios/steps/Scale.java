package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;

/** {@code scale}: as {@code kubectl scale}. */
record Scale(Target target, int replicas) implements Step {
    private static final Form FORM = Target.OBJECTS.required("replicas", Types.COUNT, "The new number of replicas.");

    static final StepKind KIND = new StepKind("scale", "As kubectl scale.", FORM, Scale::read);

    static Step read(Input input) {
        return new Scale(Target.read(input, FORM), input.get("replicas").integer(0, Integer.MAX_VALUE));
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster, Target.SCALABLE);
    }

    @Override
    public void run(Stage stage) {
        for (ApiObject object : stage.find(target, " to " + replicas)) {
            stage.edit(object.key(), old -> old.edit("spec", spec -> spec.with("replicas", replicas)));
        }
    }
}
