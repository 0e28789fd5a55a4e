package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.Setup;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.engine.Rng;
import io.towtank.core.kubelet.ControllerAttachDetach;
import io.towtank.core.model.Disks;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.LazyController;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Attaches each disk to the node of its pods, and to one node at a time. VolumeAttachments say where it is. */
public final class AttachDetachController {
    private static final long UNMOUNT_TIMEOUT = 6 * Times.MINUTE;

    private final ActorContext context;
    private final boolean forcesOnTimeout;
    private final EventRecorder events;
    private final WorkQueue<Key<Unstructured>> queue;
    private final VolumeUsers users;
    private final View<Node> nodes;
    private final View<Unstructured> volumes;
    private final View<Unstructured> drivers;
    private final View<Unstructured> attachments;
    private final View.Index<String, Unstructured> byVolume;

    /** A deleted node never reports an unmount, so its last report stands. */
    private final Map<String, Node> deletedNodes = new HashMap<>();
    /** For each node, its attachments that no pod wants. */
    private final Map<String, Map<Key<?>, Unwanted>> unwanted = new HashMap<>();

    /** For each volume, the uids of the pods that have had their Multi-Attach error. */
    private final Map<Key<?>, Set<String>> warned = new HashMap<>();
    /** The volumes whose new attachment the view has yet to show. */
    private final Set<Key<?>> expected = new HashSet<>();

    private record Unwanted(Key<Unstructured> volume, long since) {}

    private AttachDetachController(ActorContext context, RateLimit limit, boolean forcesOnTimeout) {
        this.context = context;
        this.forcesOnTimeout = forcesOnTimeout;
        this.events = context.events("attachdetach-controller");
        this.queue = new WorkQueue<>(context, limit.connect(context), this::sync);
        this.users = new VolumeUsers(context, queue::add);
        this.nodes = context.view(Kind.NODE);
        this.volumes = context.view(Kind.PERSISTENT_VOLUME);
        this.drivers = context.view(Kind.CSI_DRIVER);
        this.attachments = context.view(Kind.VOLUME_ATTACHMENT);
        this.byVolume = attachments.index(Disks::volumeOf);
    }

    public static Actor actor(Setup setup, Flags flags, RateLimit limit) {
        boolean forces = !flags.bool(
                "disable-force-detach-on-timeout",
                false,
                "Whether a disk stays attached to a dead node for more than 6 minutes.");
        Actor controller = context -> new AttachDetachController(context, limit, forces).start();
        Actor lazy = setup.server().list(Kind.PERSISTENT_VOLUME).isEmpty()
                ? LazyController.until(
                        setup.journal(), change -> change.object().kind().equals(Kind.PERSISTENT_VOLUME), controller)
                : controller;
        return context -> {
            context.service(ControllerAttachDetach.class).enable();
            lazy.start(context);
        };
    }

    private void start() {
        users.start();
        new Attacher(context).start();
        nodes.onChange(this::nodeChanged);
        attachments.onChange(this::attachmentChanged);
        volumes.onChange((before, after) -> {
            if (after != null && !users.of(after.key()).isEmpty()) {
                queue.add(after.key());
            }
        });
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        String name = Objects.requireNonNull(after != null ? after : before).name();
        if (after == null && before != null && before.status().has(Disks.IN_USE)) {
            deletedNodes.put(name, before);
        } else {
            deletedNodes.remove(name);
        }
        for (Unwanted attachment : unwanted.getOrDefault(name, Map.of()).values()) {
            queue.add(attachment.volume());
        }
    }

    private void forgetUnwanted(Unstructured attachment) {
        Map<Key<?>, Unwanted> ofNode = unwanted.get(Disks.nodeOf(attachment));
        if (ofNode != null && ofNode.remove(attachment.key()) != null && ofNode.isEmpty()) {
            unwanted.remove(Disks.nodeOf(attachment));
        }
    }

    private void attachmentChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        Unstructured attachment = Objects.requireNonNull(after != null ? after : before);
        Key<Unstructured> volume = volumeOf(attachment);
        expected.remove(volume);
        if (after == null) {
            forgetUnwanted(attachment);
        } else if (before == null && !attachment.meta().finalizers().contains(Attacher.FINALIZER)) {
            // A dump may lack the pod of an attachment, which therefore stays until a pod comes or goes.
            return;
        } else if (before != null && Disks.isAttached(after) && !Disks.isAttached(before)) {
            for (Pod pod : users.of(volume)) {
                if (pod.nodeName().equals(Disks.nodeOf(after))) {
                    events.normal(
                            pod.key(),
                            "SuccessfulAttachVolume",
                            () -> "AttachVolume.Attach succeeded for volume \"" + volume.name() + "\" ");
                }
            }
            if (after.meta().finalizers().contains(Attacher.FINALIZER)
                    && before.spec().equals(after.spec())) {
                // Its volume was synced when it appeared, and no sync reads whether it is complete.
                return;
            }
        }
        queue.add(volume);
    }

    private static Key<Unstructured> volumeOf(Unstructured attachment) {
        return Kind.PERSISTENT_VOLUME.key(Objects.requireNonNullElse(Disks.volumeOf(attachment), ""));
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Unstructured volume = volumes.get(key);
        String disk = volume == null ? "" : Disks.uniqueName(volume, drivers::get);
        if (disk == null || expected.contains(key)) {
            return;
        }
        queue.cancelLater(key);
        List<Pod> pods = users.of(key);
        List<Unstructured> present = byVolume.get(key.name());
        List<String> holders = new ArrayList<>(1);
        for (Unstructured attachment : present) {
            if (anyOn(pods, Disks.nodeOf(attachment))) {
                forgetUnwanted(attachment);
            } else if (!attachment.isTerminating() && mayDetach(attachment, disk, pods)) {
                api.delete(attachment);
                continue;
            }
            if (!attachment.isTerminating()) {
                holders.add(Disks.nodeOf(attachment));
            }
        }
        if (volume != null && present.isEmpty() && !pods.isEmpty()) {
            attach(volume, pods, api);
        }
        warnWaiting(key, pods, holders);
    }

    private static boolean anyOn(List<Pod> pods, String node) {
        for (Pod pod : pods) {
            if (pod.nodeName().equals(node)) {
                return true;
            }
        }
        return false;
    }

    /** A detach waits for the kubelet's unmount, unless the node is out of service, or has been unhealthy too long. */
    private boolean mayDetach(Unstructured attachment, String disk, List<Pod> waiting) {
        String name = Disks.nodeOf(attachment);
        long deadline = unwanted.computeIfAbsent(name, first -> new LinkedHashMap<>(4))
                        .computeIfAbsent(attachment.key(), first -> new Unwanted(volumeOf(attachment), context.now()))
                        .since()
                + UNMOUNT_TIMEOUT;
        Node node = nodes.get(Kind.NODE.key(name));
        Node lastSeen = node != null ? node : deletedNodes.get(name);
        if (lastSeen == null || !lastSeen.status().strings(Disks.IN_USE).contains(disk)) {
            return true;
        }
        String why;
        if (node != null && node.taints().stream().anyMatch(taint -> taint.key().equals(Taint.OUT_OF_SERVICE))) {
            why = "is out of service";
        } else if (!forcesOnTimeout || (node != null && node.isReady())) {
            return false;
        } else if (context.now() < deadline) {
            queue.addAt(volumeOf(attachment), deadline);
            return false;
        } else {
            why = "has not unmounted it in 6m";
        }
        String text =
                "the volume " + Disks.volumeOf(attachment) + " is detached by force from " + name + ", which " + why;
        context.note(waiting.isEmpty() ? attachment.key() : waiting.get(0).key(), () -> text);
        return true;
    }

    private static Pod firstRunningOrFirst(List<Pod> pods) {
        for (Pod pod : pods) {
            if (pod.phase() == Phase.RUNNING) {
                return pod;
            }
        }
        return pods.get(0);
    }

    /** The disk of a pod that runs already, as one of time 0, was attached long ago. */
    private void attach(Unstructured volume, List<Pod> pods, ApiClient api) {
        Pod pod = firstRunningOrFirst(pods);
        Fields spec = Fields.of(
                "attacher", volume.spec().object("csi").string("driver", "in-tree"),
                "nodeName", pod.nodeName(),
                "source", Fields.of("persistentVolumeName", volume.name()));
        // As upstream, the name is a hash of the volume and the node.
        String name = "csi-"
                + Long.toHexString(
                        Rng.of(0, volume.name() + "/" + pod.nodeName()).nextLong());
        Meta meta = Meta.named("", name).withFinalizers(List.of(Attacher.FINALIZER));
        Fields body = Fields.of("spec", spec, "status", Fields.of("attached", pod.phase() == Phase.RUNNING));
        expected.add(volume.key());
        api.create(Unstructured.of(Kind.VOLUME_ATTACHMENT, meta, body)).then(reply -> {
            if (!reply.isOk()) {
                expected.remove(volume.key());
            }
        });
    }

    private void warnWaiting(Key<Unstructured> volume, List<Pod> pods, List<String> holders) {
        Set<String> earlier = Objects.requireNonNullElse(warned.remove(volume), Set.of());
        for (Pod pod : pods) {
            if (holders.isEmpty() || holders.contains(pod.nodeName())) {
                continue;
            }
            warned.computeIfAbsent(volume, first -> new HashSet<>()).add(pod.uid());
            if (!earlier.contains(pod.uid())) {
                String others = pods.stream()
                        .filter(other -> holders.contains(other.nodeName()))
                        .map(Pod::name)
                        .collect(Collectors.joining(", "));
                events.warning(
                        pod.key(),
                        "FailedAttachVolume",
                        () -> "Multi-Attach error for volume \"" + volume.name() + "\" Volume is already "
                                + (others.isEmpty()
                                        ? "exclusively attached to one node and can't be attached to another"
                                        : "used by pod(s) " + others));
            }
        }
    }
}
