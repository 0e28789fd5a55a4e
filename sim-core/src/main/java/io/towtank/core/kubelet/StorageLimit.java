package io.towtank.core.kubelet;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.List;

/**
 * A limit on the ephemeral storage that some of a pod's containers fill.
 *
 * @param message what the kubelet says when it evicts the pod for it
 */
record StorageLimit(Forecast usage, long bytes, String message) {
    private static final String STORAGE = Resources.EPHEMERAL_STORAGE;

    /** A pod's limits in the order in which the kubelet checks them: its emptyDirs', its sum, its containers'. */
    static List<StorageLimit> of(PodWorker worker) {
        List<ContainerRun> writers = new ArrayList<>(List.of(worker.containers));
        writers.removeIf(container -> container.plan.disk().peak() == 0);
        List<StorageLimit> limits = new ArrayList<>(0);
        if (writers.isEmpty()) {
            return limits;
        }
        List<Fields> volumes = worker.pod().spec().volumes();
        for (Fields volume : volumes) {
            List<Forecast> parts = writers.stream()
                    .filter(container -> volume.equals(EmptyDirs.limitedOnDisk(container.spec, volumes)))
                    .map(container -> NodeUsage.forecast(container, STORAGE))
                    .toList();
            if (!parts.isEmpty()) {
                Quantity size = EmptyDirs.sizeLimit(volume);
                String message = "Usage of EmptyDir volume \"" + volume.string("name", "") + "\" exceeds the limit \""
                        + size + "\". ";
                limits.add(new StorageLimit(Forecast.sum(parts), size.whole(), message));
            }
        }
        Quantity total = worker.pod().spec().total("limits").get(STORAGE);
        if (total != null) {
            String message = "Pod ephemeral local storage usage exceeds the total limit of containers " + total + ". ";
            limits.add(new StorageLimit(NodeUsage.forecast(List.of(worker), STORAGE), total.whole(), message));
        }
        for (ContainerRun container : writers) {
            Container spec = container.spec;
            if (spec.role() == Container.Role.MAIN
                    && spec.limits().ephemeralStorage() > 0
                    && EmptyDirs.limitedOnDisk(spec, volumes) == null) {
                Object limit =
                        spec.fields().object("resources").object("limits").get(STORAGE);
                String message =
                        "Container " + spec.name() + " exceeded its local ephemeral storage limit \"" + limit + "\". ";
                limits.add(new StorageLimit(
                        NodeUsage.forecast(container, STORAGE), spec.limits().ephemeralStorage(), message));
            }
        }
        return limits;
    }

    long passedAt(long now) {
        return usage.firstMoment(now, used -> used > bytes);
    }
}
