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
record PodSignature(String namespace, Labels labels, Fields annotations, List<Owner> owners, PodSpec spec) {
    static PodSignature of(Pod pod) {
        return new PodSignature(
                pod.namespace(),
                pod.labels(),
                pod.meta().annotations(),
                pod.meta().owners(),
                pod.spec());
    }

    /** Written out, because linking a record's own slows every start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PodSignature that
                && namespace.equals(that.namespace)
                && labels.equals(that.labels)
                && annotations.equals(that.annotations)
                && owners.equals(that.owners)
                && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return Objects.hash(namespace, labels, annotations, owners, spec);
    }
}
