package io.towtank.scenarios.steps;

import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.kubelet.Stockout;
import io.towtank.core.manifest.Input;
import io.towtank.scenarios.targets.Roster;
import java.util.stream.Collectors;

/** {@code stockout}: for a while the cloud has no machines for a group or a zone. */
record BeginStockout(Stockout stockout, Input input) implements Step {
    static final StepKind KIND = new StepKind(
            "stockout", "The cloud has no machines for a node group or a zone.", Stockout.FORM, BeginStockout::read);

    static Step read(Input input) {
        return new BeginStockout(Stockout.of(input), input);
    }

    @Override
    public void verify(Roster roster) {
        if (input.has("nodeGroup")) {
            input.get("nodeGroup")
                    .oneOf(
                            "node group",
                            roster.groups().stream().map(NodeGroup::name).toList());
        }
    }

    @Override
    public void run(Stage stage) {
        stage.note(input.entries().entrySet().stream()
                .map(field -> field.getKey() + "=" + field.getValue().value())
                .collect(Collectors.joining(", ")));
        stage.simulation().service(Cloud.class).add(stockout);
    }
}
