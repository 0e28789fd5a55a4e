package io.towtank.plugins.rollouts;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.PodTemplate;
import org.jspecify.annotations.Nullable;

/** One of a Rollout's ReplicaSets during a sync, with the size and the deadline that the sync has given it so far. */
final class RevisionSet {
    static final String HASH = "rollouts-pod-template-hash";
    static final String REVISION = "rollout.argoproj.io/revision";
    static final String DEADLINE = "scale-down-deadline";

    final Unstructured set;
    final String hash;
    final int replicas;
    final int ready;
    final int available;
    int size;
    long revision;

    /** When it is to be scaled to nothing, or {@link Times#NEVER}. */
    long deadline;

    private record Unlabelled(PodTemplate template) {}

    RevisionSet(Unstructured set) {
        Fields annotations = set.meta().annotations();
        String number = annotations.string(REVISION, "");
        this.set = set;
        this.hash = set.labels().toFields().string(HASH, "");
        this.replicas = set.status().integer("replicas", 0);
        this.ready = set.status().integer("readyReplicas", 0);
        this.available = set.status().integer("availableReplicas", 0);
        this.size = set.replicas();
        this.revision = number.matches("\\d{1,18}") ? Long.parseLong(number) : 0;
        this.deadline = annotations.string(DEADLINE, "").isEmpty() ? Times.NEVER : annotations.time(DEADLINE);
    }

    /** Its template without the hash label. */
    PodTemplate template() {
        return set.spec()
                .object("template")
                .decoded(Unlabelled.class, given -> new Unlabelled(PodTemplate.of(labelled(given, null))))
                .template();
    }

    static Fields labelled(Fields template, @Nullable String hash) {
        return template.edit("metadata", meta -> meta.edit("labels", labels -> labels.with(HASH, hash)));
    }

    long created() {
        return set.meta().creationTime();
    }

    boolean hasDeadline() {
        return deadline != Times.NEVER;
    }

    boolean isAvailableAt(int count) {
        return size == count && available == count;
    }
}
