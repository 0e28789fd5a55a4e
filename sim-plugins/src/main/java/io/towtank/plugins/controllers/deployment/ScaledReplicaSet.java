package io.towtank.plugins.controllers.deployment;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.PodTemplate;
import java.util.Comparator;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One version of a Deployment's ReplicaSet, with the size that the latest sync has given it so far. */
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
    private final int shownSize;
    int size;

    /** The Deployment's template with which this set's was last compared, and the result. */
    private @Nullable PodTemplate compared;

    private boolean same;

    ScaledReplicaSet(Unstructured set) {
        Fields status = set.status();
        this.set = set;
        this.marks = set.meta().annotations().decoded(SetAnnotations.class, SetAnnotations::of);
        this.replicas = status.integer("replicas", 0);
        this.ready = status.integer("readyReplicas", 0);
        this.available = status.integer("availableReplicas", 0);
        this.shownSize = set.replicas();
    }

    /** Takes over what still holds for that version of a set. */
    ScaledReplicaSet following(Unstructured next) {
        if (next.equals(set)) {
            return this;
        }
        ScaledReplicaSet fresh = new ScaledReplicaSet(next);
        if (next.spec().object("template").equals(set.spec().object("template"))) {
            fresh.compared = compared;
            fresh.same = same;
        }
        return fresh;
    }

    void resetSize() {
        size = shownSize;
    }

    boolean has(PodTemplate template) {
        if (!template.equals(compared)) {
            same = PodTemplate.of(set).isSameAs(template);
            compared = template;
        }
        return same;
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
