package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;

/** {@code startComponent} and {@code stopComponent}. */
record SwitchComponent(Input name, boolean on) implements Step {
    static final StepKind START = new StepKind(
            "startComponent",
            "Starts a component. One that starts again has forgotten all that it knew.",
            Types.COMPONENT,
            SwitchComponent::start);

    static final StepKind STOP =
            new StepKind("stopComponent", "Stops a component.", Types.COMPONENT, SwitchComponent::stop);

    static Step start(Input input) {
        return new SwitchComponent(input, true);
    }

    static Step stop(Input input) {
        return new SwitchComponent(input, false);
    }

    @Override
    public void verify(Roster roster) {
        name.oneOf("component", roster.simulation().components());
    }

    @Override
    public void run(Stage stage) {
        stage.note(name.string());
        if (stage.simulation().isRunning(name.string()) == on) {
            stage.warn(name.string() + (on ? " runs already" : " does not run") + ", so the step did nothing");
        } else if (on) {
            stage.simulation().startComponent(name.string());
        } else {
            stage.simulation().stopComponent(name.string());
        }
    }
}
