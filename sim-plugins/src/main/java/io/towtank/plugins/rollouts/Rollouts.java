package io.towtank.plugins.rollouts;

import io.towtank.core.Simulation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.function.UnaryOperator;

/**
 * The commands of {@code kubectl argo rollouts}. A target is {@code rollout/NAME} or {@code rollout/NAMESPACE/NAME}.
 *
 * <pre>{@code Rollouts.promote(simulation, "rollout/web")}</pre>
 */
public final class Rollouts {
    public static final Kind<Unstructured> KIND = RolloutRules.KIND;

    private Rollouts() {}

    /** Ends the current pause, or else skips the current step. */
    public static void promote(Simulation simulation, String target) {
        edit(simulation, target, rollout -> {
            Fields status = rollout.status();
            int step = status.integer("currentStepIndex", 0);
            boolean skips = status.list("pauseConditions").isEmpty()
                    && step < RolloutSpec.of(rollout).steps().size();
            return unpaused(rollout)
                    .withStatus(skips ? status.with("currentStepIndex", step + 1) : status.without("pauseConditions"));
        });
    }

    /** Skips all the steps and pauses that are left. */
    public static void promoteFully(Simulation simulation, String target) {
        edit(simulation, target, rollout -> {
            Fields status = rollout.status();
            boolean done = status.string("currentPodHash", "").equals(status.string("stableRS", ""));
            return unpaused(rollout).withStatus(done ? status : status.with("promoteFull", true));
        });
    }

    /** Goes back to the stable ReplicaSet, and leaves the template as it is. */
    public static void abort(Simulation simulation, String target) {
        edit(simulation, target, rollout -> rollout.withStatus(rollout.status().with("abort", true)));
    }

    /** Starts an aborted update again, from its first step. */
    public static void retry(Simulation simulation, String target) {
        edit(simulation, target, rollout -> rollout.withStatus(rollout.status().without("abort")));
    }

    /** Evicts the pods that are older than this moment, a few at a time, without a new revision. */
    public static void restart(Simulation simulation, String target) {
        String now = Times.format(Times.truncate(simulation.world().now()));
        edit(simulation, target, rollout -> rollout.withSpec(rollout.spec().with("restartAt", now)));
    }

    private static Unstructured unpaused(Unstructured rollout) {
        return rollout.spec().bool("paused", false)
                ? rollout.withSpec(rollout.spec().with("paused", false))
                : rollout;
    }

    private static void edit(Simulation simulation, String target, UnaryOperator<Unstructured> change) {
        Key<?> key = Keys.parse(target, simulation.server().kinds(), "rollout/NAME or rollout/NAMESPACE/NAME");
        if (!key.kind().equals(KIND) || simulation.server().get(key) == null) {
            throw new BadInputException("there is no Rollout \"" + target + "\"");
        }
        simulation.server().patch(KIND.key(key.namespace(), key.name()), change);
    }
}
