package io.towtank.plugins.controllers.internal.deployment;

import io.towtank.core.model.Unstructured;
import java.util.Comparator;

/** One of a Deployment's ReplicaSets during a sync, with the size that the sync has given it so far. */
final class Member {
    static final String REVISION = "deployment.kubernetes.io/revision";
    static final String DESIRED = "deployment.kubernetes.io/desired-replicas";
    static final String MAX = "deployment.kubernetes.io/max-replicas";
    static final Comparator<Member> OLDEST_FIRST = Comparator.<Member>comparingLong(
                    member -> member.set.meta().creationTime())
            .thenComparing(member -> member.set.name());

    final Unstructured set;
    int size;

    Member(Unstructured set) {
        this.set = set;
        this.size = set.spec().integer("replicas", 1);
    }

    int status(String field) {
        return set.status().integer(field, 0);
    }

    int available() {
        return status("availableReplicas");
    }

    long revision() {
        return number(REVISION, 0);
    }

    /** The number in that annotation. */
    long number(String annotation, long otherwise) {
        try {
            String text = set.meta().annotations().string(annotation);
            return text == null ? otherwise : Long.parseLong(text);
        } catch (NumberFormatException notANumber) {
            return otherwise;
        }
    }

    /** Whether it neither has pods nor is about to. */
    boolean isEmpty() {
        return size == 0
                && status("replicas") == 0
                && set.status().number("observedGeneration", 0) >= set.meta().generation();
    }
}
