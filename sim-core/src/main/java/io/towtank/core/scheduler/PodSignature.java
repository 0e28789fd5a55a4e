package io.towtank.core.scheduler;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the replicas of one template have in common: all of a pod that matters here but its name and status. */
final class PodSignature {
    private final String namespace;
    private final Labels labels;
    private final Fields annotations;
    private final List<Owner> owners;
    private final PodSpec spec;
    private final int hash;

    private PodSignature(Pod pod) {
        namespace = pod.namespace();
        labels = pod.labels();
        annotations = pod.meta().annotations();
        owners = pod.meta().owners();
        spec = pod.spec();
        hash = Objects.hash(
                namespace,
                labels,
                annotations,
                owners.isEmpty() ? "" : owners.get(0).uid(),
                spec);
    }

    static PodSignature of(Pod pod) {
        return new PodSignature(pod);
    }

    boolean describes(Pod pod) {
        return matches(
                pod.namespace(),
                pod.labels(),
                pod.meta().annotations(),
                pod.meta().owners(),
                pod.spec());
    }

    private boolean matches(String namespace, Labels labels, Fields annotations, List<Owner> owners, PodSpec spec) {
        return Objects.equals(this.namespace, namespace)
                && Objects.equals(this.labels, labels)
                && Objects.equals(this.annotations, annotations)
                && Objects.equals(this.owners, owners)
                && Objects.equals(this.spec, spec);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof PodSignature that
                        && hash == that.hash
                        && matches(that.namespace, that.labels, that.annotations, that.owners, that.spec));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
