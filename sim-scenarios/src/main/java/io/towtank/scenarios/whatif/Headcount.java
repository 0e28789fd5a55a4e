package io.towtank.scenarios.whatif;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One workload's pods during a loss. */
final class Headcount {
    final Key<?> workload;
    final Map<Key<Pod>, Pod> pods = new LinkedHashMap<>(4);
    /** A Ready pod from before the loss. */
    final Pod model;

    int before;
    int lowest;
    /** The pods that are Ready, and those that have done their work since the loss. */
    int ready;
    /** How many it needs: as many as before, unless it has been scaled down. */
    int wanted;

    /** How long after the loss it last came to have enough. */
    long recoveredAfter;
    /** The last reason that its controller gave for not making a pod. */
    @Nullable
    String refusal;

    Headcount(Key<?> workload, Pod model) {
        this.workload = workload;
        this.model = model;
    }

    void begin() {
        before = ready;
        lowest = ready;
        wanted = ready;
    }

    boolean isWhole() {
        return ready >= wanted;
    }

    void count(int change, long sinceLoss) {
        boolean wasWhole = isWhole();
        ready += change;
        lowest = Math.min(lowest, ready);
        recoveredAfter = wasWhole ? recoveredAfter : sinceLoss;
    }

    void follow(ApiObject object, long sinceLoss) {
        if (object instanceof Unstructured scaled && !object.kind().equals(Kind.JOB)) {
            boolean wasWhole = isWhole();
            wanted = Math.min(before, scaled.spec().get("replicas") instanceof Long size ? size.intValue() : before);
            recoveredAfter = wasWhole ? recoveredAfter : sinceLoss;
        }
    }
}
