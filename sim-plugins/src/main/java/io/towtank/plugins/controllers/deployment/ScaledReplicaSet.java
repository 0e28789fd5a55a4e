package io.towtank.plugins.controllers.deployment;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.Comparator;
import java.util.OptionalLong;

/** One of a Deployment's ReplicaSets during a sync, with the size that the sync has given it so far. */
final class ScaledReplicaSet {
    static final String REVISION = "deployment.kubernetes.io/revision";
    static final String DESIRED = "deployment.kubernetes.io/desired-replicas";
    static final String MAX = "deployment.kubernetes.io/max-replicas";
    static final Comparator<ScaledReplicaSet> OLDEST_FIRST = Comparator.<ScaledReplicaSet>comparingLong(
                    member -> member.set.meta().creationTime())
            .thenComparing(member -> member.set.name());

    /** The revision and replica counts that the controller stores in a ReplicaSet's annotations. */
    record SetAnnotations(long revision, OptionalLong desired, OptionalLong max) {
        private static SetAnnotations of(Fields annotations) {
            return new SetAnnotations(
                    number(annotations, REVISION).orElse(0), number(annotations, DESIRED), number(annotations, MAX));
        }

        private static OptionalLong number(Fields annotations, String key) {
            try {
                String text = annotations.string(key);
                return text == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(text));
            } catch (NumberFormatException notANumber) {
                return OptionalLong.empty();
            }
        }
    }

    final Unstructured set;
    final SetAnnotations marks;
    final int replicas;
    final int ready;
    final int available;
    int size;

    ScaledReplicaSet(Unstructured set) {
        Fields status = set.status();
        this.set = set;
        this.marks = set.meta().annotations().decoded(SetAnnotations.class, SetAnnotations::of);
        this.replicas = status.integer("replicas", 0);
        this.ready = status.integer("readyReplicas", 0);
        this.available = status.integer("availableReplicas", 0);
        this.size = set.replicas();
    }

    long revision() {
        return marks.revision();
    }

    /** Whether it neither has pods nor is about to. */
    boolean isEmpty() {
        return size == 0
                && replicas == 0
                && set.status().number("observedGeneration", 0) >= set.meta().generation();
    }
}
