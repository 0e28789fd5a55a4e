package io.towtank.scenarios.steps;

import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.manifest.Input;
import java.util.List;

/** {@code behaviours}: changes what containers do from now on. */
record AddBehaviours(List<Behaviour> behaviours) implements Step {
    static final StepKind KIND = new StepKind(
            "behaviours",
            "Changes what containers do, running ones too: one behaviour, or a list.",
            Behaviour.TYPE.or(Behaviour.TYPE.list()),
            AddBehaviours::read);

    static Step read(Input input) {
        return new AddBehaviours((input.isList() ? input.elements() : List.of(input))
                .stream().map(Behaviour::of).toList());
    }

    @Override
    public void run(Stage stage) {
        stage.note(Stage.listed(behaviours.stream().map(Behaviour::toString).toList()));
        behaviours.forEach(stage.machines()::add);
    }
}
