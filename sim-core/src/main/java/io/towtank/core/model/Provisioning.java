package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

/** The pod condition of KEP-3990 by which a node autoscaler tells whether a node is on its way for the pod. */
public final class Provisioning {
    public static final String CONDITION = "NodeProvisioningInProgress";

    /** Its name in the KEP's text, which counts where the newer is absent. */
    private static final String OLD_CONDITION = "TriggeredScaleUp";

    private Provisioning() {}

    public static @Nullable Condition conditionOf(Pod pod) {
        Condition condition = pod.status().conditions().get(CONDITION);
        return condition != null ? condition : pod.status().conditions().get(OLD_CONDITION);
    }

    /** Whether an autoscaler has said that it has no option left for the pod. */
    public static boolean hasFailed(Pod pod) {
        Condition condition = conditionOf(pod);
        return condition != null && condition.status().equals("False");
    }
}
