package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

/** How a pod names its PodGroup of scheduler-plugins. */
public final class Gangs {
    public static final Kind<Unstructured> KIND =
            Kind.namespaced("scheduling.x-k8s.io/v1alpha1", "PodGroup", "pg", "pgs");
    public static final String LABEL = "scheduling.x-k8s.io/pod-group";

    private Gangs() {}

    public static @Nullable Key<Unstructured> of(Pod pod) {
        String name = pod.labels().get(LABEL);
        return name == null || name.isEmpty() ? null : KIND.key(pod.namespace(), name);
    }
}
