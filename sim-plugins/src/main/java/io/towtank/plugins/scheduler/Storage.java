package io.towtank.plugins.scheduler;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Pod;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The scheduler's view of claims, volumes and their classes. Nothing is watched until a pod has a claim. */
record Storage(Handle handle) {

    @Nullable
    Unstructured claim(String namespace, String name) {
        return handle.view(Kind.PERSISTENT_VOLUME_CLAIM).get(Kind.PERSISTENT_VOLUME_CLAIM.key(namespace, name));
    }

    @Nullable
    Unstructured volume(String name) {
        return name.isEmpty() ? null : handle.view(Kind.PERSISTENT_VOLUME).get(Kind.PERSISTENT_VOLUME.key(name));
    }

    @Nullable
    Unstructured classOf(Unstructured claim) {
        String name = StorageClasses.nameOf(claim);
        return name.isEmpty() ? null : handle.view(Kind.STORAGE_CLASS).get(Kind.STORAGE_CLASS.key(name));
    }

    boolean waitsForConsumer(Unstructured claim) {
        return StorageClasses.waitsForConsumer(classOf(claim));
    }

    static String volumeName(Unstructured claim) {
        return claim.spec().string("volumeName", "");
    }

    static boolean isBound(Unstructured claim) {
        return !volumeName(claim).isEmpty() && claim.meta().annotations().has(Volumes.BIND_COMPLETED);
    }

    /** The nodes that can reach a volume; {@code null} for all. */
    static @Nullable NodeSelector reachOf(Unstructured volume) {
        Fields affinity = volume.spec().object("nodeAffinity");
        return affinity.has("required") ? NodeSelector.of(affinity.object("required")) : null;
    }

    static boolean reaches(Unstructured volume, Node node) {
        NodeSelector reach = reachOf(volume);
        return reach == null || reach.matches(node);
    }

    /** The claims that the pod names itself, without those of its ephemeral volumes. */
    static List<String> namedClaims(Pod pod) {
        List<String> names = new ArrayList<>(0);
        for (Fields volume : pod.spec().volumes()) {
            if (volume.has("persistentVolumeClaim")) {
                names.add(volume.object("persistentVolumeClaim").string("claimName", ""));
            }
        }
        return names;
    }

    static String notFound(String resource, String name) {
        return resource + " \"" + name + "\" not found";
    }

    /** A hint for claims: one helps the pods that may use it. An ephemeral volume's claim has its pod's name. */
    static Predicate<Pod> usersOf(@Nullable Unstructured claim) {
        if (claim == null) {
            return Hints.NONE;
        }
        return pod -> pod.namespace().equals(claim.namespace())
                && (namedClaims(pod).contains(claim.name())
                        || pod.spec().volumes().stream()
                                .anyMatch(volume -> volume.has("ephemeral")
                                        && claim.name().endsWith("-" + volume.string("name", ""))));
    }

    /** A hint for nodes: a new one, or other labels, may help any pod. */
    static Predicate<Pod> onNewLabels(@Nullable Node before, @Nullable Node after) {
        return Hints.bringsNewLabels(before, after) ? Hints.ALL : Hints.NONE;
    }
}
