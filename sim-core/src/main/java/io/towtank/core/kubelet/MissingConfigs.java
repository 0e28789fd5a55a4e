package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.references.PodReferences;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the ConfigMaps and Secrets that a pod needs and the API lacks, and wakes the pod when they come. */
final class MissingConfigs {
    private final ActorContext world;
    private final ApiServer server;
    private final Map<Key<?>, Set<PodWorker>> waiting = new HashMap<>();
    private boolean watching;

    MissingConfigs(ActorContext world, ApiServer server) {
        this.world = world;
        this.server = server;
    }

    /** The message of the first volume that cannot be mounted. */
    @Nullable
    String missingVolume(PodWorker worker) {
        for (Fields volume : worker.pod().spec().volumes()) {
            String problem =
                    firstMissing(worker, PodReferences.ofVolume(worker.pod().namespace(), volume));
            if (problem != null) {
                return "MountVolume.SetUp failed for volume \"" + volume.string("name", "") + "\" : " + problem;
            }
        }
        return null;
    }

    /** The message of the first source of the container's environment that is not there. */
    @Nullable
    String missingVariable(PodWorker worker, Container container) {
        return firstMissing(worker, PodReferences.ofVariables(worker.pod().namespace(), container.fields()));
    }

    void forget(PodWorker worker) {
        if (!waiting.isEmpty()) {
            waiting.values().removeIf(workers -> workers.remove(worker) && workers.isEmpty());
        }
    }

    private @Nullable String firstMissing(PodWorker worker, List<Key<?>> needed) {
        for (Key<?> key : needed) {
            if (server.get(key) == null) {
                watch();
                waiting.computeIfAbsent(key, absent -> new LinkedHashSet<>()).add(worker);
                return Keys.word(key.kind()) + " \"" + key.name() + "\" not found";
            }
        }
        return null;
    }

    private void watch() {
        if (!watching) {
            watching = true;

            for (Kind<Unstructured> kind : List.of(Kind.CONFIG_MAP, Kind.SECRET)) {
                world.view(kind).onChange((before, after) -> {
                    Set<PodWorker> woken = after == null ? null : waiting.remove(after.key());
                    if (woken != null) {
                        woken.forEach(worker -> worker.kubelet().context().after(0, worker::retryConfig));
                    }
                });
            }
        }
    }
}
