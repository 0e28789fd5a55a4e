package io.towtank.plugins.controllers.workload;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts Ready pods by when they became so, which tells how many have been for {@code minReadySeconds}. */
public final class Readiness {
    private final Consumer<Consumer<Pod>> counted;
    private int ready;

    // Kept only from the first time that the workload has a minReadySeconds, which few have.
    private @Nullable NavigableMap<Long, Integer> bySince;

    /** {@code counted} visits each pod that is currently counted. */
    public Readiness(Consumer<Consumer<Pod>> counted) {
        this.counted = counted;
    }

    /** When the pod became Ready; {@code Long.MAX_VALUE} if it is not. */
    public static long since(Pod pod) {
        Condition condition = pod.status().conditions().get(Condition.READY);
        return condition != null && condition.isTrue() ? condition.since() : Long.MAX_VALUE;
    }

    public static long minReady(Unstructured workload) {
        return Times.seconds(workload.spec().number("minReadySeconds", 0));
    }

    /** When the pod is or was first available; {@code Long.MAX_VALUE} if it is not Ready. */
    public static long availableAt(Pod pod, long minReady) {
        long since = since(pod);
        return since == Long.MAX_VALUE ? since : minReady == 0 ? Times.NEVER : since + minReady;
    }

    public void count(Pod pod, int sign) {
        long since = since(pod);
        if (since != Long.MAX_VALUE) {
            ready += sign;
            if (bySince != null) {
                Counts.add(bySince, since, sign);
            }
        }
    }

    public int ready() {
        return ready;
    }

    /** How many are available now. It asks for a sync at the moment when the next will be. */
    public int available(Sync sync) {
        long minReady = minReady(sync.owner());
        if (minReady == 0) {
            return ready;
        }
        if (bySince == null) {
            bySince = new TreeMap<>();
            ready = 0;
            counted.accept(pod -> count(pod, 1));
        }
        NavigableMap<Long, Integer> young = bySince.tailMap(sync.now() - minReady, false);
        int available = ready;
        for (int count : young.values()) {
            available -= count;
        }
        sync.againAt(young.isEmpty() ? Times.NEVER : young.firstKey() + minReady);
        return available;
    }
}
