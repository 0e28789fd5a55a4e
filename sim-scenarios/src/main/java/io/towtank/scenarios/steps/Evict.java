package io.towtank.scenarios.steps;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.Deletion;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;

/** {@code evict}: one try through the Eviction API. */
record Evict(Target target, Deletion options) implements Step {
    static final StepKind KIND = new StepKind(
            "evict", "One try through the Eviction API. A refusal is a warning.", Delete.WITH_GRACE, Evict::read);

    static Step read(Input input) {
        return new Evict(Target.read(input, Delete.WITH_GRACE), Delete.gracePeriod(input));
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster, List.of(Kind.POD));
    }

    @Override
    public void run(Stage stage) {
        InTurn.forEach(stage, stage.find(target, "").iterator(), pod -> {
            try {
                stage.server().evict(Kind.POD.cast(pod).key(), options);
            } catch (ApiException refusal) {
                stage.warn("pod " + pod.key() + " was not evicted: " + refusal.getMessage());
            }
        });
    }
}
