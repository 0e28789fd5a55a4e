package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Disks;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lists the disks of admitted pods in their node's {@code volumesInUse}, and holds a pod until they are attached. */
final class VolumeManager implements ControllerAttachDetach {
    private static final Gap INLINE = Gap.hindrance(
            "inline-disk", "A cloud disk that pods name in their own spec, without a claim, is used on a second node.");

    private final ActorContext world;
    private final ApiServer server;
    /** The disks of each pod that has any: the name of each PersistentVolume, with its name in the node's status. */
    private final Map<PodWorker, Map<String, String>> disks = new HashMap<>();

    private final Map<String, Set<PodWorker>> waitingByVolume = new HashMap<>();
    private final Map<String, String> inlineDiskNodes = new HashMap<>();
    private View.@Nullable Index<String, Unstructured> attachments;
    private boolean enabled;

    VolumeManager(ActorContext world, ApiServer server) {
        this.world = world;
        this.server = server;
    }

    @Override
    public void enable() {
        enabled = true;
    }

    /** The kubelet has taken the pod on, whether to start it or because it runs already. */
    void add(PodWorker worker) {
        Pod pod = worker.pod();
        if (pod.spec().volumes().isEmpty()) {
            return;
        }
        pod.spec().volumes().forEach(volume -> checkInline(pod, volume));
        for (String name : pod.claimNames()) {
            Unstructured claim = server.get(Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), name));
            Unstructured volume = claim == null
                    ? null
                    : server.get(Kind.PERSISTENT_VOLUME.key(claim.spec().string("volumeName", "")));
            String unique = volume == null ? null : Disks.uniqueName(volume, server::get);
            if (volume != null
                    && unique != null
                    && disks.computeIfAbsent(worker, first -> new LinkedHashMap<>())
                                    .put(volume.name(), unique)
                            == null) {
                setInUse(worker.kubelet(), unique, true);
            }
        }
    }

    /** Whether the pod must wait for a disk. It is woken when one of its disks is attached. */
    boolean holds(PodWorker worker) {
        // The claim of a pod that names its node may have been bound since its admission.
        add(worker);
        if (!enabled) {
            return false;
        }
        for (String volume : disks.getOrDefault(worker, Map.of()).keySet()) {
            if (attachments().get(volume).stream()
                    .noneMatch(each -> Disks.isAttached(each)
                            && Disks.nodeOf(each).equals(worker.kubelet().node().name()))) {
                waitingByVolume
                        .computeIfAbsent(volume, first -> new LinkedHashSet<>())
                        .add(worker);
                return true;
            }
        }
        return false;
    }

    /** The pod's containers have stopped or never started, so its volumes are unmounted. */
    void release(PodWorker worker) {
        Map<String, String> released = disks.remove(worker);
        if (released == null) {
            return;
        }
        released.forEach((volume, unique) -> {
            waitingByVolume.computeIfPresent(
                    volume, (same, waiting) -> waiting.remove(worker) && waiting.isEmpty() ? null : waiting);
            if (worker.kubelet().workers().stream()
                    .noneMatch(other -> disks.getOrDefault(other, Map.of()).containsKey(volume))) {
                setInUse(worker.kubelet(), unique, false);
            }
        });
    }

    private View.Index<String, Unstructured> attachments() {
        if (attachments == null) {
            View<Unstructured> view = world.view(Kind.VOLUME_ATTACHMENT);
            attachments = view.index(Disks::volumeOf);
            view.onChange((before, after) -> {
                Set<PodWorker> woken =
                        after != null && Disks.isAttached(after) ? waitingByVolume.remove(Disks.volumeOf(after)) : null;
                if (woken != null) {
                    woken.forEach(PodWorker::wake);
                }
            });
        }
        return attachments;
    }

    private void setInUse(Kubelet kubelet, String unique, boolean used) {
        Node node = server.get(kubelet.node().key());
        if (node != null) {
            Set<String> names = new TreeSet<>(node.status().strings(Disks.IN_USE));
            if (used ? names.add(unique) : names.remove(unique)) {
                server.update(node.withStatus(node.status().withUnlessZero(Disks.IN_USE, List.copyOf(names))));
            }
        }
    }

    private void checkInline(Pod pod, Fields volume) {
        String disk = Disks.inTreeName(volume);
        String first = disk == null ? null : inlineDiskNodes.putIfAbsent(disk, pod.nodeName());
        if (first != null && !first.equals(pod.nodeName())) {
            world.report(
                    INLINE.about(
                            pod.key(),
                            "its volume " + volume.string("name", "")
                                    + " moves between nodes at once, as only a PersistentVolume is attached and detached here"));
        }
    }
}
