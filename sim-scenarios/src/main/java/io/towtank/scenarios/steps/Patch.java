package io.towtank.scenarios.steps;

import io.towtank.core.api.store.Patches;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;

/** {@code patch}: a JSON merge patch or a strategic one, as {@code kubectl patch}. */
record Patch(Target target, Patches.Type type, Document patch) implements Step {
    static Step read(Input input) {
        Target target = Target.read(input, "merge", "strategic");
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
            stage.server().patch(object, old -> Patches.apply(old, type, patch, stage.context()));
        }
    }
}
