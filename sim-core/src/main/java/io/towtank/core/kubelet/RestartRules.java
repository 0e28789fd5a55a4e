package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Release;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.PodSpec.RestartPolicy;

/** Decides whether a container restarts: by its own rules and policy from 1.35, and else by its pod's policy. */
final class RestartRules {
    private RestartRules() {}

    /** The first rule that matches the exit code restarts it. Without one, the policy decides. */
    static boolean restarts(Container container, int exitCode, PodSpec pod, ActorContext context) {
        if (hasOwnPolicy(container, context)) {
            for (Fields rule : container.fields().objects("restartPolicyRules")) {
                Fields codes = rule.object("exitCodes");
                if (codes.list("values").contains((long) exitCode) == "In".equals(codes.get("operator"))) {
                    return true;
                }
            }
        }
        RestartPolicy policy = policy(container, pod, context);
        return policy == RestartPolicy.ALWAYS || (policy == RestartPolicy.ON_FAILURE && exitCode != 0);
    }

    static RestartPolicy policy(Container container, PodSpec pod, ActorContext context) {
        return hasOwnPolicy(container, context) ? RestartPolicy.of(container.fields()) : pod.restartPolicy();
    }

    /** Whether the pod gets a new sandbox when it has lost its own. */
    static boolean mayRestartAny(PodSpec pod, ActorContext context) {
        return pod.restartPolicy() != RestartPolicy.NEVER
                || pod.allContainers().stream()
                        .anyMatch(container -> container.role() != Container.Role.SIDECAR
                                && hasOwnPolicy(container, context)
                                && (policy(container, pod, context) != RestartPolicy.NEVER
                                        || container.fields().has("restartPolicyRules")));
    }

    private static boolean hasOwnPolicy(Container container, ActorContext context) {
        return container.fields().has("restartPolicy")
                && context.service(Release.class).has(Release.Feature.CONTAINER_RESTART_RULES);
    }
}
