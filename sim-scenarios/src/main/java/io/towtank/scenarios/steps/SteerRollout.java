package io.towtank.scenarios.steps;

import io.towtank.core.Simulation;
import io.towtank.core.model.ApiObject;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.plugins.rollouts.Rollouts;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;
import java.util.function.BiConsumer;

/** {@code promote}, {@code abort} and {@code retry}: as those commands of {@code kubectl argo rollouts}. */
record SteerRollout(Target target, BiConsumer<Simulation, String> command) implements Step {
    private static final Form PROMOTION =
            Target.OBJECTS.field("full", Types.BOOLEAN, false, "Skips all the steps and pauses that are left.");

    static final StepKind PROMOTE = new StepKind(
            "promote",
            "Ends the pause of an Argo Rollout, or skips its step.",
            PROMOTION,
            input -> new SteerRollout(
                    Target.read(input, PROMOTION),
                    input.get("full").bool(false) ? Rollouts::promoteFully : Rollouts::promote));
    static final StepKind ABORT = new StepKind(
            "abort",
            "Takes an Argo Rollout back to its stable ReplicaSet.",
            Target.OBJECTS,
            input -> new SteerRollout(Target.read(input, Target.OBJECTS), Rollouts::abort));
    static final StepKind RETRY = new StepKind(
            "retry",
            "Starts the aborted update of an Argo Rollout again.",
            Target.OBJECTS,
            input -> new SteerRollout(Target.read(input, Target.OBJECTS), Rollouts::retry));

    @Override
    public void verify(Roster roster) {
        target.verify(roster, List.of(Rollouts.KIND));
    }

    @Override
    public void run(Stage stage) {
        stage.find(target, "").forEach(rollout -> command.accept(stage.simulation(), nameOf(rollout)));
    }

    static String nameOf(ApiObject rollout) {
        return "rollout.argoproj.io/" + rollout.key();
    }
}
