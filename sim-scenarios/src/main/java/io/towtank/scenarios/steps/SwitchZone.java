package io.towtank.scenarios.steps;

import io.towtank.core.cloud.CloudOperations;
import io.towtank.core.schema.Types;
import java.util.function.BiConsumer;

/** {@code failZone} and {@code recoverZone}. */
record SwitchZone(String zone, BiConsumer<CloudOperations, String> action) implements Step {
    static final StepKind FAIL = new StepKind(
            "failZone",
            "The zone's nodes fall silent, and it gives no machines.",
            Types.SCALAR,
            input -> new SwitchZone(input.text(), CloudOperations::failZone));
    static final StepKind RECOVER = new StepKind(
            "recoverZone",
            "The zone's nodes come back, and it gives machines again.",
            Types.SCALAR,
            input -> new SwitchZone(input.text(), CloudOperations::recoverZone));

    @Override
    public void run(Stage stage) {
        stage.note(zone);
        action.accept(stage.simulation().service(CloudOperations.class), zone);
    }
}
