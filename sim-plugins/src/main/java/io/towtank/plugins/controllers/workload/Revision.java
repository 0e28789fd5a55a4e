package io.towtank.plugins.controllers.workload;

import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Objects;

/**
 * A ControllerRevision: one template that a StatefulSet or DaemonSet has had.
 *
 * @param marks the values of {@link #LABEL} on the pods that count as made from it; new pods get the first
 */
public record Revision(Unstructured object, PodTemplate template, List<String> marks) {
    public static final String LABEL = "controller-revision-hash";

    public static String hashLabelOf(Pod pod) {
        return Objects.requireNonNullElse(pod.labels().get(LABEL), "");
    }

    public String name() {
        return object.name();
    }

    public boolean covers(Pod pod) {
        return marks.contains(hashLabelOf(pod));
    }

    /** A pod of this revision, for the controller to finish. */
    public Pod podOf(Unstructured owner) {
        Pod pod = template.podOf(owner);
        return pod.withMeta(pod.meta().withLabels(pod.labels().with(LABEL, marks.get(0))));
    }

    long number() {
        return object.body().number("revision", 0);
    }
}
