package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Job's {@code podFailurePolicy}: the first rule that a failed pod matches says what the failure means. */
final class FailurePolicy {
    /** The action is {@code Count}, {@code Ignore}, {@code FailIndex} or {@code FailJob}. */
    record Verdict(String action, String message) {}

    private static final Verdict COUNT = new Verdict("Count", "");

    private FailurePolicy() {}

    static Verdict judge(Fields policy, Pod pod) {
        List<Fields> rules = policy.objects("rules");
        for (int i = 0; i < rules.size(); i++) {
            Fields rule = rules.get(i);
            String match = rule.has("onExitCodes")
                    ? byExitCode(rule.object("onExitCodes"), pod)
                    : byCondition(rule.objects("onPodConditions"), pod);
            if (match != null) {
                String action = rule.string("action", "");
                return new Verdict(action, match + " matching " + action + " rule at index " + i);
            }
        }
        return COUNT;
    }

    private static @Nullable String byExitCode(Fields rule, Pod pod) {
        List<ContainerStatus> containers = new ArrayList<>(pod.status().containers());
        containers.addAll(pod.status().initContainers());
        for (ContainerStatus container : containers) {
            if (container.state() instanceof ContainerState.Terminated exit
                    && exit.exitCode() != 0
                    && rule.string("containerName", container.name()).equals(container.name())
                    && rule.list("values").contains((long) exit.exitCode()) == "In".equals(rule.get("operator"))) {
                return "Container " + container.name() + " for pod " + pod.key() + " failed with exit code "
                        + exit.exitCode();
            }
        }
        return null;
    }

    private static @Nullable String byCondition(List<Fields> patterns, Pod pod) {
        for (Fields pattern : patterns) {
            Condition condition = pod.status().conditions().get(pattern.string("type", ""));
            if (condition != null && condition.status().equals(pattern.string("status", "True"))) {
                return "Pod " + pod.key() + " has condition " + condition.type();
            }
        }
        return null;
    }
}
