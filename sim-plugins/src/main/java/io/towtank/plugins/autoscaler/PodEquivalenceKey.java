package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Provisioning;

/** Pods with equal keys are equivalent: the scheduler's filters run for one of them, and the result holds for all. */
record PodEquivalenceKey(String namespace, String owner, Labels labels, Fields spec, boolean provisioningFailed) {
    static PodEquivalenceKey of(Pod pod) {
        Owner controller = pod.meta().controller();
        // Upstream never groups pods without a controller. Grouping them is safe unless they depend on other objects.
        String owner = controller != null ? controller.uid() : isSelfContained(pod.spec()) ? "" : pod.name();
        return new PodEquivalenceKey(
                pod.namespace(), owner, pod.labels(), pod.specFields(), Provisioning.hasFailed(pod));
    }

    private static boolean isSelfContained(PodSpec spec) {
        return spec.spreadConstraints().isEmpty()
                && spec.volumes().isEmpty()
                && !spec.fields().object("affinity").has("podAffinity");
    }
}
