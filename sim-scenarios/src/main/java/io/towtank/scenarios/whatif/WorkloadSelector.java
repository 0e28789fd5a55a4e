package io.towtank.scenarios.whatif;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Selector;

/** A label selector for workloads and Services, or a name: {@code KIND/NAME} or {@code NAMESPACE/KIND/NAME}. */
record WorkloadSelector(String text, Selector labels) {
    static WorkloadSelector parse(String text) {
        if (text.isBlank()) {
            throw new BadInputException(
                    "the selector is empty; give labels such as app=web, or a name such as deployment/web");
        }
        boolean name = text.matches("[\\w.-]+/[\\w.-]+/[\\w.-]+|[a-z]+/[\\w.-]+");
        return new WorkloadSelector(text, name ? Selector.NOTHING : Selector.parse(text));
    }

    boolean matches(WorkloadTracker workload) {
        return ("/" + workload.account.name()).endsWith("/" + text) || labels.matches(workload.labels());
    }
}
