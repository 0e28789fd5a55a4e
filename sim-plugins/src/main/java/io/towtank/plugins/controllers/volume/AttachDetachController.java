package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.Setup;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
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
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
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
    private final View<Unstructured> attachments;
    private final View.Index<String, Unstructured> byVolume;
    private final View.Index<String, Unstructured> byNode;
    /** A deleted node never reports an unmount, so its last report stands. */
    private final Map<String, Node> deletedNodes = new HashMap<>();
    /** Since when no pod has wanted each attachment. */
    private final Map<Key<?>, Long> unwantedSince = new HashMap<>();
    /** For each volume, the uids of the pods that have had their Multi-Attach error. */
    private final Map<Key<?>, Set<String>> warned = new HashMap<>();
    /** The volumes whose new attachment the view has yet to show. */
    private final Set<Key<?>> expected = new HashSet<>();

    private AttachDetachController(ActorContext context, RateLimit limit, boolean forcesOnTimeout) {
        this.context = context;
        this.forcesOnTimeout = forcesOnTimeout;
        this.events = context.events("attachdetach-controller");
        this.queue = new WorkQueue<>(context, limit.connect(context), this::sync);
        this.users = new VolumeUsers(context, queue::add);
        this.nodes = context.view(Kind.NODE);
        this.attachments = context.view(Kind.VOLUME_ATTACHMENT);
        this.byVolume = attachments.index(Disks::volumeOf);
        this.byNode = attachments.index(Disks::nodeOf);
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
        context.view(Kind.PERSISTENT_VOLUME).onChange((before, after) -> {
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
        for (Unstructured attachment : byNode.get(name)) {
            if (unwantedSince.containsKey(attachment.key())) {
                queue.add(volumeOf(attachment));
            }
        }
    }

    private void attachmentChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        Unstructured attachment = Objects.requireNonNull(after != null ? after : before);
        Key<Unstructured> volume = volumeOf(attachment);
        expected.remove(volume);
        if (after == null) {
            unwantedSince.remove(attachment.key());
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
        }
        queue.add(volume);
    }

    private static Key<Unstructured> volumeOf(Unstructured attachment) {
        return Kind.PERSISTENT_VOLUME.key(Objects.requireNonNullElse(Disks.volumeOf(attachment), ""));
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Unstructured volume = context.view(Kind.PERSISTENT_VOLUME).get(key);
        String disk = volume == null ? "" : Disks.uniqueName(volume, context.view(Kind.CSI_DRIVER)::get);
        if (disk == null || expected.contains(key)) {
            return;
        }
        queue.cancelLater(key);
        List<Pod> pods = users.of(key);
        List<Unstructured> present = byVolume.get(key.name());
        Set<String> holders = new HashSet<>();
        for (Unstructured attachment : present) {
            if (pods.stream().anyMatch(pod -> pod.nodeName().equals(Disks.nodeOf(attachment)))) {
                unwantedSince.remove(attachment.key());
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

    /** A detach waits for the kubelet's unmount, unless the node is out of service, or has been unhealthy too long. */
    private boolean mayDetach(Unstructured attachment, String disk, List<Pod> waiting) {
        long deadline = unwantedSince.computeIfAbsent(attachment.key(), first -> context.now()) + UNMOUNT_TIMEOUT;
        String name = Disks.nodeOf(attachment);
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

    /** The disk of a pod that runs already, as one of time 0, was attached long ago. */
    private void attach(Unstructured volume, List<Pod> pods, ApiClient api) {
        Pod pod = pods.stream()
                .filter(each -> each.phase() == Phase.RUNNING)
                .findFirst()
                .orElse(pods.get(0));
        Fields spec = Fields.of(
                "attacher", volume.spec().object("csi").string("driver", "in-tree"),
                "nodeName", pod.nodeName(),
                "source", Fields.of("persistentVolumeName", volume.name()));
        String name = "csi-"
                + UUID.nameUUIDFromBytes((volume.name() + "/" + pod.nodeName()).getBytes(StandardCharsets.UTF_8));
        Meta meta = Meta.named("", name).withFinalizers(List.of(Attacher.FINALIZER));
        Fields body = Fields.of("spec", spec, "status", Fields.of("attached", pod.phase() == Phase.RUNNING));
        expected.add(volume.key());
        api.create(Unstructured.of(Kind.VOLUME_ATTACHMENT, meta, body)).then(reply -> {
            if (!reply.isOk()) {
                expected.remove(volume.key());
            }
        });
    }

    private void warnWaiting(Key<Unstructured> volume, List<Pod> pods, Set<String> holders) {
        Set<String> earlier = Objects.requireNonNullElse(warned.remove(volume), Set.of());
        String others = pods.stream()
                .filter(pod -> holders.contains(pod.nodeName()))
                .map(Pod::name)
                .collect(Collectors.joining(", "));
        for (Pod pod : pods) {
            if (holders.isEmpty() || holders.contains(pod.nodeName())) {
                continue;
            }
            warned.computeIfAbsent(volume, first -> new HashSet<>()).add(pod.uid());
            if (!earlier.contains(pod.uid())) {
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
