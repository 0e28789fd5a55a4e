package io.towtank.scenarios.steps;

import io.towtank.core.cloud.CloudOperations;
import io.towtank.core.cloud.NodeReplacement;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;

/** {@code replaceNodes}: a rolling upgrade of a node group. */
record ReplaceNodes(Input group, int maxSurge, int maxUnavailable) implements Step {
    private static final Form FORM = Form.EMPTY
            .required("nodeGroup", Types.NAME, "The group.")
            .field(
                    "maxSurge",
                    Types.COUNT,
                    1,
                    "How many nodes at a time get their replacement before they are drained.")
            .field("maxUnavailable", Types.COUNT, 0, "How many more at a time are drained and deleted first.");
    static final StepKind KIND = new StepKind(
            "replaceNodes",
            "A rolling upgrade: adds a node, drains an old one under the disruption budgets, and deletes it.",
            FORM,
            ReplaceNodes::read);

    static Step read(Input input) {
        FORM.check(input);
        input.get("nodeGroup").string();
        int surge = input.get("maxSurge").or(1, count -> count.integer(0, Integer.MAX_VALUE));
        int unavailable = input.get("maxUnavailable").or(0, count -> count.integer(0, Integer.MAX_VALUE));
        if (surge == 0 && unavailable == 0) {
            throw input.get("maxSurge").error("must not be 0 when maxUnavailable is 0");
        }
        return new ReplaceNodes(input.get("nodeGroup"), surge, unavailable);
    }

    @Override
    public void verify(Roster roster) {
        group.oneOf("node group", roster.groups().stream().map(NodeGroup::name).toList());
    }

    @Override
    public boolean replacesNodes() {
        return true;
    }

    @Override
    public void run(Stage stage) {
        stage.note(Json.text(stage.input().fields()));
        NodeReplacement replacement = stage.simulation()
                .service(CloudOperations.class)
                .replaceNodes(group.string(), maxSurge, maxUnavailable);
        stage.atEnd().accept(() -> replacement.obstacle().ifPresent(why -> stage.warn("did not finish with " + why)));
    }
}
