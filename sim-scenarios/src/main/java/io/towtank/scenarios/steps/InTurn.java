package io.towtank.scenarios.steps;

import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiException;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Pod;
import java.util.Iterator;
import java.util.function.Consumer;

/**
 * Removes pods one call after another, as a client does. The first pod's room is then free first, and its replacement is
 * ahead in the scheduler's queue.
 */
final class InTurn {
    private InTurn() {}

    static void forEach(Stage stage, Iterator<ApiObject> objects, Consumer<ApiObject> call) {
        while (objects.hasNext()) {
            ApiObject object = objects.next();
            call.accept(object);
            long pause =
                    object instanceof Pod && objects.hasNext() ? stage.context().draw(Latencies.API_CALL) : 0;
            if (pause > 0) {
                stage.context().after(pause, () -> resume(stage, objects, call));
                return;
            }
        }
    }

    private static void resume(Stage stage, Iterator<ApiObject> objects, Consumer<ApiObject> call) {
        try {
            forEach(stage, objects, call);
        } catch (ApiException refusal) {
            throw stage.input().error(refusal.getMessage());
        }
    }
}
