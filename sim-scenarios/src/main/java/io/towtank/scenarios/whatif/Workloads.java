package io.towtank.scenarios.whatif;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the workload that a pod belongs to: its controller, or that ReplicaSet's controller, or the pod itself. */
final class Workloads {
    private final ApiServer server;
    private final Map<String, Key<?>> byOwnerUid = new HashMap<>();

    Workloads(ApiServer server) {
        this.server = server;
    }

    /** Gives {@code null} for a pod that is tied to its node. */
    @Nullable
    Key<?> of(Pod pod) {
        if (pod.isMirror() || pod.isControlledBy(Kind.DAEMON_SET)) {
            return null;
        }
        Owner owner = pod.meta().controller();
        return owner == null
                ? pod.key()
                : byOwnerUid.computeIfAbsent(owner.uid() + owner.name(), same -> top(pod.namespace(), owner));
    }

    private Key<?> top(String namespace, Owner owner) {
        Unstructured set =
                owner.is(Kind.REPLICA_SET) ? server.get(Kind.REPLICA_SET.key(namespace, owner.name())) : null;
        Owner top = Objects.requireNonNullElse(set == null ? null : set.meta().controller(), owner);
        return server.kind(top.apiVersion(), top.kind()).key(namespace, top.name());
    }

    static String nameOf(Key<?> workload) {
        return (workload.namespace().isEmpty() ? "" : workload.namespace() + "/")
                + workload.kind().name().toLowerCase(Locale.ROOT) + "/" + workload.name();
    }
}
