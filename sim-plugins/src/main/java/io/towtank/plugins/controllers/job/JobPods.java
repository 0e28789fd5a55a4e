package io.towtank.plugins.controllers.job;

import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.plugins.controllers.workload.Dependents;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A Job's pods, sorted as they change so that a sync need not look at those that it has counted. */
final class JobPods extends Dependents<Pod> {
    final Map<Key<Pod>, Pod> active = new LinkedHashMap<>(2);

    /** Finished or terminating, and still held by the finalizer. */
    final Map<Key<Pod>, Pod> ended = new LinkedHashMap<>(2);

    /** Active without the finalizer: adopted, or from a dump. */
    final Map<Key<Pod>, Pod> untracked = new LinkedHashMap<>(0);

    final Occupancy activeIndexes = new Occupancy();
    final Occupancy terminatingIndexes = new Occupancy();
    /** As of the last status that was written. */
    BackoffRecord retries = BackoffRecord.NONE;

    int ready;
    int terminating;

    /** Of all containers in the pods that have not finished. */
    int restarts;

    /** The completion indexes that some pods have. */
    static final class Occupancy {
        final BitSet taken = new BitSet(0);
        private final Map<Integer, Integer> doubles = new HashMap<>(0);

        private void count(int index, int sign) {
            if (index < 0) {
                return;
            }
            int pods = (taken.get(index) ? 1 : 0) + doubles.getOrDefault(index, 0) + sign;
            taken.set(index, pods > 0);
            doubles.compute(index, (same, former) -> pods > 1 ? Integer.valueOf(pods - 1) : null);
        }
    }

    @Override
    protected void count(Pod pod, int sign) {
        if (pod.isActive()) {
            file(active, pod, sign);
            ready += pod.isReady() ? sign : 0;
            activeIndexes.count(Jobs.number(pod, Jobs.INDEX), sign);
        } else if (!pod.isFinished()) {
            terminating += sign;
            terminatingIndexes.count(Jobs.number(pod, Jobs.INDEX), sign);
        }
        if (pod.isActive() != Jobs.isTracked(pod)) {
            file(pod.isActive() ? untracked : ended, pod, sign);
        }
        if (!pod.isFinished()) {
            restarts += sign
                    * (restarts(pod.status().initContainers())
                            + restarts(pod.status().containers()));
        }
    }

    private static int restarts(List<ContainerStatus> containers) {
        int sum = 0;
        for (ContainerStatus container : containers) {
            sum += container.restartCount();
        }
        return sum;
    }

    private static void file(Map<Key<Pod>, Pod> pods, Pod pod, int sign) {
        if (sign > 0) {
            pods.put(pod.key(), pod);
        } else {
            pods.remove(pod.key());
        }
    }
}
