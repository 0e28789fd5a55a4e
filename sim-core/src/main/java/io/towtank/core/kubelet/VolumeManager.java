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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists the disks of admitted pods in their node's {@code volumesInUse}, and holds a pod until they are attached. */
final class VolumeManager implements ControllerAttachDetach {
    private static final Gap INLINE = Gap.hindrance(
            "inline-disk", "A cloud disk that pods name in their own spec, without a claim, is used on a second node.");

    private final ActorContext world;
    private final ApiServer server;
    private final Map<PodWorker, List<Mount>> byWorker = new HashMap<>();
    private final Map<String, List<Mount>> byVolume = new HashMap<>();
    private final Map<String, String> inlineDiskNodes = new HashMap<>();
    private View.@Nullable Index<String, Unstructured> attachments;
    private boolean enabled;

    /** One pod's use of a disk. */
    private static final class Mount {
        final PodWorker worker;
        final String volume;

        /** The disk's name in the node's status. */
        final String unique;

        boolean awaited;

        Mount(PodWorker worker, String volume, String unique) {
            this.worker = worker;
            this.volume = volume;
            this.unique = unique;
        }
    }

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
        for (Fields volume : worker.pod().spec().volumes()) {
            checkInline(worker.pod(), volume);
        }
        mount(worker);
    }

    /** Returns the pod's disks, with any whose claim has been bound since the last call. */
    private List<Mount> mount(PodWorker worker) {
        Pod pod = worker.pod();
        List<String> claims = pod.spec().volumes().isEmpty() ? List.of() : pod.claimNames();
        if (claims.isEmpty()) {
            return List.of();
        }
        List<Mount> mounts = byWorker.computeIfAbsent(worker, first -> new ArrayList<>(1));
        for (int i = 0; i < claims.size() && mounts.size() < claims.size(); i++) {
            Unstructured claim = server.get(Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), claims.get(i)));
            Unstructured volume = claim == null
                    ? null
                    : server.get(Kind.PERSISTENT_VOLUME.key(claim.spec().string("volumeName", "")));
            String unique = volume == null ? null : Disks.uniqueName(volume, server::get);
            if (volume != null && unique != null && !includes(mounts, volume.name(), worker.kubelet())) {
                Mount mount = new Mount(worker, volume.name(), unique);
                mounts.add(mount);
                byVolume.computeIfAbsent(mount.volume, first -> new ArrayList<>(1))
                        .add(mount);
                setInUse(mount, true);
            }
        }
        return mounts;
    }

    private static boolean includes(List<Mount> mounts, String volume, Kubelet kubelet) {
        for (Mount mount : mounts) {
            if (mount.volume.equals(volume) && mount.worker.kubelet().equals(kubelet)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the pod must wait for a disk. It is woken when one of its disks is attached. */
    boolean holds(PodWorker worker) {
        // The claim of a pod that names its node may have been bound since its admission.
        for (Mount mount : mount(worker)) {
            if (enabled && !isAttached(mount)) {
                mount.awaited = true;
                return true;
            }
        }
        return false;
    }

    private boolean isAttached(Mount mount) {
        for (Unstructured attachment : attachments().get(mount.volume)) {
            if (Disks.isAttached(attachment)
                    && Disks.nodeOf(attachment)
                            .equals(mount.worker.kubelet().node().name())) {
                return true;
            }
        }
        return false;
    }

    /** The pod's containers have stopped or never started, so its volumes are unmounted. */
    void release(PodWorker worker) {
        List<Mount> released = byWorker.isEmpty() ? null : byWorker.remove(worker);
        if (released == null) {
            return;
        }
        for (Mount mount : released) {
            List<Mount> others = Objects.requireNonNull(byVolume.get(mount.volume));
            others.remove(mount);
            if (others.isEmpty()) {
                byVolume.remove(mount.volume);
            }
            if (!includes(others, mount.volume, worker.kubelet())) {
                setInUse(mount, false);
            }
        }
    }

    private View.Index<String, Unstructured> attachments() {
        if (attachments == null) {
            View<Unstructured> view = world.view(Kind.VOLUME_ATTACHMENT);
            attachments = view.index(Disks::volumeOf);
            view.onChange((before, after) -> {
                if (after != null && Disks.isAttached(after)) {
                    List.copyOf(byVolume.getOrDefault(Disks.volumeOf(after), List.of()))
                            .forEach(VolumeManager::wake);
                }
            });
        }
        return attachments;
    }

    private static void wake(Mount mount) {
        if (mount.awaited) {
            mount.awaited = false;
            mount.worker.wake();
        }
    }

    private void setInUse(Mount mount, boolean used) {
        Node node = server.get(mount.worker.kubelet().node().key());
        if (node == null) {
            return;
        }
        List<String> names = new ArrayList<>(node.status().strings(Disks.IN_USE));
        if (names.contains(mount.unique) == used) {
            return;
        }
        if (used) {
            names.add(mount.unique);
        } else {
            names.removeIf(mount.unique::equals);
        }
        names.sort(null);
        server.update(node.withVolumesInUse(names));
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
