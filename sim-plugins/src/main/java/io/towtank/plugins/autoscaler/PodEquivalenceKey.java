package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Provisioning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pods with equal keys are equivalent: the scheduler's filters run for one of them, and the result holds for all. */
final class PodEquivalenceKey {
    private final List<Object> parts;
    private final int hash;

    PodEquivalenceKey(Pod pod) {
        Owner controller = pod.meta().controller();
        // Upstream never groups pods without a controller. Grouping them is safe unless they depend on other objects.
        String owner = controller != null ? controller.uid() : isSelfContained(pod.spec()) ? "" : pod.name();
        parts = List.of(pod.namespace(), owner, pod.labels(), pod.specFields(), Provisioning.hasFailed(pod));
        hash = parts.hashCode();
    }

    private static boolean isSelfContained(PodSpec spec) {
        return spec.spreadConstraints().isEmpty()
                && spec.volumes().isEmpty()
                && !spec.fields().object("affinity").has("podAffinity");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PodEquivalenceKey that && hash == that.hash && parts.equals(that.parts);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
