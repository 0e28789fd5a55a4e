package io.towtank.plugins.scheduler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Remembers what a plugin has worked out from a pod's spec, namespace and labels, for that pod's replicas. */
final class SpecCache<T> {
    private static final int MAX_SPECS = 4096;

    private final Function<Pod, T> compute;
    private Map<PodSpec, Entry<T>> bySpec = new HashMap<>();
    private long version;

    private record Entry<T>(String namespace, Labels labels, T value) {}

    SpecCache(Function<Pod, T> compute) {
        this.compute = compute;
    }

    /** All values are forgotten when the version changes. */
    T get(Pod pod, long currentVersion) {
        if (version != currentVersion || bySpec.size() == MAX_SPECS) {
            version = currentVersion;
            bySpec = new HashMap<>();
        }
        Entry<T> entry = bySpec.get(pod.spec());
        if (entry == null
                || !Objects.equals(entry.labels(), pod.labels())
                || !entry.namespace().equals(pod.namespace())) {
            entry = new Entry<>(pod.namespace(), pod.labels(), compute.apply(pod));
            bySpec.put(pod.spec(), entry);
        }
        return entry.value();
    }
}
