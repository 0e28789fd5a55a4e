package io.towtank.plugins.controllers.deployment;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.IntOrPercent;

/**
 * What a Deployment asks for, with its percentages worked out.
 *
 * @param deadline its {@code progressDeadlineSeconds} in nanoseconds, or -1 for none
 */
record DeploymentSpec(
        int replicas,
        boolean rolling,
        int maxSurge,
        int maxUnavailable,
        boolean paused,
        long deadline,
        int historyLimit) {
    static DeploymentSpec of(Unstructured deployment) {
        return deployment.spec().decoded(DeploymentSpec.class, DeploymentSpec::decode);
    }

    private static DeploymentSpec decode(Fields spec) {
        int replicas = spec.integer("replicas", 1);
        boolean rolling = !spec.object("strategy").string("type", "").equals("Recreate");
        Fields limits = spec.object("strategy").object("rollingUpdate");
        int surge = rolling ? IntOrPercent.of(limits, "maxSurge", "25%").roundedUp(replicas) : 0;
        int unavailable =
                rolling ? IntOrPercent.of(limits, "maxUnavailable", "25%").roundedDown(replicas) : 0;
        if (rolling && surge == 0 && unavailable == 0) {
            unavailable = 1;
        }
        int deadline = spec.integer("progressDeadlineSeconds", 600);
        return new DeploymentSpec(
                replicas,
                rolling,
                Math.min(surge, Integer.MAX_VALUE - replicas),
                Math.min(unavailable, replicas),
                spec.bool("paused", false),
                deadline == Integer.MAX_VALUE ? -1 : Times.seconds(deadline),
                spec.integer("revisionHistoryLimit", 10));
    }

    int maxReplicas() {
        return replicas + maxSurge;
    }

    int minAvailable() {
        return replicas - maxUnavailable;
    }
}
