package io.towtank.plugins.rollouts;

import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Points a Rollout's Services at one of its ReplicaSets, by the hash in their selectors. */
final class ServiceSelectors {
    private static final String MANAGED = "argo-rollouts.argoproj.io/managed-by-rollouts";

    private final Sync sync;
    private final RolloutMemory memory;
    private final Function<String, @Nullable Unstructured> services;
    private final Map<String, String> switched = new HashMap<>();

    ServiceSelectors(Sync sync, RolloutMemory memory, Function<String, @Nullable Unstructured> services) {
        this.sync = sync;
        this.memory = memory;
        this.services = services;
    }

    private String nameOf(String field) {
        return RolloutSpec.of(sync.owner()).strategy().string(field, "");
    }

    private @Nullable Unstructured find(String field) {
        return nameOf(field).isEmpty() ? null : services.apply(nameOf(field));
    }

    /**
     * The hash that the Service in that field of the strategy selects. One that the input lacks is taken to exist, and
     * to select what the Rollout's status says.
     */
    String selected(String field) {
        Unstructured service = find(field);
        String hash = service != null
                ? service.spec().object("selector").string(RevisionSet.HASH, "")
                : sync.owner().status().object("blueGreen").string(field.replace("Service", "Selector"), "");
        return nameOf(field).isEmpty() ? "" : switched.getOrDefault(field, hash);
    }

    void select(String field, String hash) {
        String from = selected(field);
        if (nameOf(field).isEmpty() || from.equals(hash)) {
            return;
        }
        switched.put(field, hash);
        Unstructured service = find(field);
        if (service != null) {
            sync.api()
                    .patch(
                            service,
                            live -> live.withMeta(live.meta()
                                            .withAnnotation(
                                                    MANAGED, sync.owner().name()))
                                    .withSpec(live.spec()
                                            .edit("selector", labels -> labels.with(RevisionSet.HASH, hash))))
                    .onSuccess(written -> {
                        memory.serviceWrite = written.meta().version();
                        sync.normal(
                                "SwitchService",
                                () -> "Switched selector for service '" + written.name() + "' from '" + from + "' to '"
                                        + hash + "'");
                    });
        }
    }

    /** A canary's Service waits for one available pod; and for all, before it is first taken over. */
    void selectOnceAvailable(String field, @Nullable RevisionSet member) {
        Unstructured service = find(field);
        if (service != null
                && member != null
                && member.available > 0
                && (service.meta().annotations().has(MANAGED)
                        || (member.size > 0 && member.available >= member.size))) {
            select(field, member.hash);
        }
    }
}
