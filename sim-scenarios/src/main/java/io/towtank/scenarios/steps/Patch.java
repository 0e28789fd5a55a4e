package io.towtank.scenarios.steps;

import io.towtank.core.api.patch.Patches;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;

/** {@code patch}: a JSON merge patch or a strategic one, as {@code kubectl patch}. */
record Patch(Target target, Patches.Type type, Document patch) implements Step {
    private static final Form FORM = Target.OBJECTS
            .field("merge", Types.OBJECT, "A JSON merge patch: it replaces lists, and null removes a key.")
            .field("strategic", Types.OBJECT, "A strategic merge patch.")
            .exactlyOne("merge", "strategic");

    static final StepKind KIND = new StepKind("patch", "As kubectl patch.", FORM, Patch::read);

    static Step read(Input input) {
        Target target = Target.read(input, FORM);
        boolean strategic = input.has("strategic");
        if (strategic == input.has("merge")) {
            throw input.error("needs either merge or strategic");
        }
        return strategic
                ? new Patch(
                        target, Patches.Type.STRATEGIC, input.get("strategic").document())
                : new Patch(target, Patches.Type.MERGE, input.get("merge").document());
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        for (ApiObject object : stage.find(target, "")) {
            stage.server()
                    .patch(
                            object,
                            old -> Patches.apply(
                                    stage.context().service(Kinds.class), old, type, patch, stage.context()));
        }
    }
}
