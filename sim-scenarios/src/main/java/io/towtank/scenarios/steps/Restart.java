package io.towtank.scenarios.steps;

import io.towtank.core.api.patch.Patches;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.rollouts.Rollouts;
import io.towtank.scenarios.targets.Names;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;

/** {@code restart}: as {@code kubectl rollout restart}, which stamps the pod template with the time. */
record Restart(Target target) implements Step {
    static final StepKind KIND = new StepKind("restart", "As kubectl rollout restart.", Target.OBJECTS, Restart::read);

    static Step read(Input input) {
        return new Restart(Target.read(input, Target.OBJECTS));
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster, List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET, Rollouts.KIND));
    }

    @Override
    public void run(Stage stage) {
        Fields stamp = Fields.of(
                "kubectl.kubernetes.io/restartedAt",
                Times.format(Times.truncate(stage.context().now())));
        Fields patch = Fields.of("spec", Fields.of("template", Fields.of("metadata", Fields.of("annotations", stamp))));
        for (ApiObject object : stage.find(target, "")) {
            if (object.kind().equals(Rollouts.KIND)) {
                Rollouts.restart(stage.simulation(), SteerRollout.nameOf(object));
            } else if (object instanceof Unstructured workload
                    && workload.spec().bool("paused", false)) {
                stage.warn(Names.of(object.key()) + " is paused, so it was not restarted");
            } else {
                stage.edit(object.key(), old -> Patches.merge(old, patch));
            }
        }
    }
}
