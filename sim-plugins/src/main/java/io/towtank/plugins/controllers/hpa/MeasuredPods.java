package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The pods that an autoscaler selects. Each is read when it changes, and not again in every pass. */
final class MeasuredPods {
    private final Map<Key<Pod>, MeasuredPod> byKey = new LinkedHashMap<>(8);
    private @Nullable List<MeasuredPod> all;
    private @Nullable PodRequests latest;

    void put(Pod pod) {
        if (latest == null || !latest.areOf(pod)) {
            latest = new PodRequests(pod.spec());
        }
        byKey.put(pod.key(), new MeasuredPod(pod, latest));
        all = null;
    }

    void remove(Pod pod) {
        byKey.remove(pod.key());
        all = null;
    }

    void usageChanged(Pod pod) {
        MeasuredPod measured = byKey.get(pod.key());
        if (measured != null) {
            measured.usageChanged();
        }
    }

    List<MeasuredPod> all() {
        if (all == null) {
            all = List.copyOf(byKey.values());
        }
        return all;
    }
}
