package io.towtank.plugins.controllers.workload;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.Call;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.function.IntFunction;

/** Creates and deletes an owner's pods, with the events that ReplicaSets, DaemonSets and Jobs have in common. */
public final class PodControl {
    private PodControl() {}

    /** Creates that many pods in batches of 1, 2, 4 and so on, and stops after a batch with a refusal. */
    public static void create(Sync sync, int count, IntFunction<Pod> pods, Calls.Done done) {
        Calls.slowStart(sync.context(), count, index -> create(sync, pods.apply(index)), done);
    }

    public static void delete(Sync sync, List<Pod> pods, Calls.Done done) {
        Calls.all(pods, pod -> delete(sync, pod), done);
    }

    /** Whether the refusal comes from a namespace that is being deleted, which is no fault of the owner. */
    public static boolean isNamespaceGoing(ApiException refusal) {
        return refusal.code() == 403 && refusal.field().equals("metadata.namespace");
    }

    private static Call<Pod> create(Sync sync, Pod pod) {
        return sync.expect(sync.api().create(pod)).then(reply -> {
            if (reply.isOk()) {
                String name = reply.value().name();
                sync.normal("SuccessfulCreate", () -> "Created pod: " + name);
            } else if (!isNamespaceGoing(reply.refusal())) {
                sync.warning(
                        "FailedCreate",
                        () -> "Error creating: " + reply.refusal().getMessage());
            }
        });
    }

    private static Call<?> delete(Sync sync, Pod pod) {
        String name = pod.name();
        return sync.expect(sync.api().delete(pod)).then(reply -> {
            if (reply.isOk()) {
                sync.normal("SuccessfulDelete", () -> "Deleted pod: " + name);
            } else if (!reply.isNotFound()) {
                sync.warning(
                        "FailedDelete",
                        () -> "Error deleting: " + reply.refusal().getMessage());
            }
        });
    }
}
