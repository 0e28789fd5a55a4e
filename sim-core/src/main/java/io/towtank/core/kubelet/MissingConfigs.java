package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.references.ConfigReference;
import io.towtank.core.api.references.PodReferences;
import io.towtank.core.api.references.References;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the ConfigMaps, Secrets and keys that a pod needs and the cluster lacks, and tells the pod when they change. */
final class MissingConfigs {
    private final ActorContext world;
    private final ApiServer server;
    private final References references;
    private final Map<Key<?>, Set<PodWorker>> waiting = new HashMap<>();
    private boolean watching;

    MissingConfigs(ActorContext world, ApiServer server) {
        this.world = world;
        this.server = server;
        this.references = world.service(References.class);
    }

    /** The message of the first volume that cannot be mounted. */
    @Nullable
    String missingVolume(PodWorker worker) {
        for (Fields volume : worker.pod().spec().volumes()) {
            String problem = firstMissing(
                    worker,
                    PodReferences.ofVolume(
                            worker.pod().namespace(), worker.pod().specFields(), volume),
                    need -> need.object().kind().equals(Kind.SECRET)
                            ? "references non-existent secret key: " + need.key()
                            : "configmap references non-existent config key: " + need.key());
            if (problem != null) {
                return "MountVolume.SetUp failed for volume \"" + volume.string("name", "") + "\" : " + problem;
            }
        }
        return null;
    }

    /** The message of a {@code CreateContainerConfigError}, if the container has one. */
    @Nullable
    String configError(PodWorker worker, Container container) {
        Pod pod = worker.pod();
        Fields fields = container.fields();
        String missing = !fields.has("env") && !fields.has("envFrom")
                ? null
                : firstMissing(
                        worker,
                        PodReferences.ofVariables(pod.namespace(), fields),
                        need -> "couldn't find key " + need.key() + " in "
                                + need.object().kind().name() + " " + pod.namespace() + "/"
                                + need.object().name());
        if (missing == null && runsAsForbiddenRoot(pod, fields)) {
            return "container's runAsUser breaks non-root policy (pod: \"" + worker.logName() + "\", container: "
                    + container.name() + ")";
        }
        return missing;
    }

    private static boolean runsAsForbiddenRoot(Pod pod, Fields container) {
        Fields ofPod = pod.specFields().object("securityContext");
        Fields own = container.object("securityContext");
        return own.bool("runAsNonRoot", ofPod.bool("runAsNonRoot", false))
                && own.number("runAsUser", ofPod.number("runAsUser", -1)) == 0;
    }

    void forget(PodWorker worker) {
        if (!waiting.isEmpty()) {
            waiting.values().removeIf(workers -> workers.remove(worker) && workers.isEmpty());
        }
    }

    private @Nullable String firstMissing(
            PodWorker worker, List<ConfigReference> needs, Function<ConfigReference, String> missingKey) {
        for (ConfigReference need : needs) {
            Key<Unstructured> key = need.object();
            Unstructured stored = server.get(key);
            if ((stored == null || !need.isMetBy(stored))
                    && (worker.kubelet().config().requiresConfig || references.isMissing(need))) {
                watch();
                waiting.computeIfAbsent(key, absent -> new LinkedHashSet<>()).add(worker);
                return stored == null
                        ? Keys.word(key.kind()) + " \"" + key.name() + "\" not found"
                        : missingKey.apply(need);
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
                        woken.forEach(PodWorker::wake);
                    }
                });
            }
        }
    }
}
