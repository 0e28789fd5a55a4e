package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Provisioning;

/** What pods have in common if the filters' answer for one of them is taken for all. */
record Likeness(String namespace, String owner, Labels labels, Fields spec, boolean fallenBack) {
    static Likeness of(Pod pod) {
        Owner controller = pod.meta().controller();
        // Upstream judges each pod without a controller by itself, which can matter only if it depends on other
        // objects.
        String owner = controller != null ? controller.uid() : isSelfContained(pod.spec()) ? "" : pod.name();
        return new Likeness(pod.namespace(), owner, pod.labels(), pod.specFields(), Provisioning.hasFailed(pod));
    }

    private static boolean isSelfContained(PodSpec spec) {
        return spec.spreadConstraints().isEmpty()
                && spec.volumes().isEmpty()
                && !spec.fields().object("affinity").has("podAffinity");
    }
}
