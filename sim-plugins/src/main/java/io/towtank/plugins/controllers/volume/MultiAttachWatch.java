package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.Volumes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands in for the attach-detach controller, which is not modelled: it warns where that one would hold a pod back. */
public final class MultiAttachWatch {
    private static final Gap ATTACH = Gap.hindrance(
            "volume-attachment",
            "A disk that attaches to one node is used on two, or moves away from a node that is down.");

    private static final List<String> DISKS =
            List.of("awsElasticBlockStore", "azureDisk", "cinder", "gcePersistentDisk", "vsphereVolume");

    private static final long FORCED_DETACH = 6 * Times.MINUTE;

    private final ActorContext context;

    /** For each claim, how many unfinished pods use it on each node. */
    private final Map<Key<Unstructured>, Map<String, Integer>> users = new HashMap<>();

    /** The claims whose pod went while no kubelet could unmount them. */
    private final Map<Key<Unstructured>, Stranded> stranded = new HashMap<>();

    private boolean watchesPods;

    private record Stranded(String node, long until) {}

    private MultiAttachWatch(ActorContext context) {
        this.context = context;
    }

    public static Actor actor() {
        return context -> new MultiAttachWatch(context).start();
    }

    private void start() {
        context.view(Kind.PERSISTENT_VOLUME).onChange((before, after) -> {
            Key<Unstructured> claim = after == null ? null : Volumes.claimOf(after);
            if (after == null || claim == null || !isForOneNode(after)) {
                return;
            }
            if (!watchesPods) {
                watchesPods = true;
                context.view(Kind.POD).onChange(this::podChanged);
            }
            warnIfShared(claim, after);
        });
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        boolean did = before != null && holdsVolumes(before);
        boolean does = after != null && holdsVolumes(after);
        Pod pod = does ? after : before;
        if (did == does || pod == null) {
            return;
        }
        for (String name : pod.claimNames()) {
            Key<Unstructured> claim = Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), name);
            Map<String, Integer> nodes = users.computeIfAbsent(claim, unused -> new HashMap<>());
            Counts.add(nodes, pod.nodeName(), does ? 1 : -1);
            if (does) {
                warnIfStranded(claim, pod);
            } else if (after == null && isDown(pod.nodeName())) {
                stranded.put(claim, new Stranded(pod.nodeName(), context.now() + FORCED_DETACH));
            }
            if (nodes.isEmpty()) {
                users.remove(claim);
            } else if (does && nodes.size() > 1) {
                warnIfShared(claim, volumeOf(claim));
            }
        }
    }

    private boolean isDown(String name) {
        Node node = context.view(Kind.NODE).get(Kind.NODE.key(name));
        return node == null
                || (!node.isReady()
                        && node.taints().stream().noneMatch(taint -> taint.key().equals(Taint.OUT_OF_SERVICE)));
    }

    private void warnIfStranded(Key<Unstructured> claim, Pod pod) {
        Stranded left = stranded.remove(claim);
        if (left == null
                || left.until() <= context.now()
                || left.node().equals(pod.nodeName())
                || !isDown(left.node())) {
            return;
        }
        Unstructured volume = volumeOf(claim);
        if (volume != null && isForOneNode(volume)) {
            context.report(ATTACH.about(
                    claim,
                    "it moves away from a node that is down. Detaching is not modelled: in a real"
                            + " cluster its new pod would wait up to 6 minutes for a forced detach"));
        }
    }

    private static boolean holdsVolumes(Pod pod) {
        return pod.isBound() && !pod.isFinished();
    }

    private @Nullable Unstructured volumeOf(Key<Unstructured> key) {
        Unstructured claim = context.view(Kind.PERSISTENT_VOLUME_CLAIM).get(key);
        Key<Unstructured> volume = claim == null ? null : Volumes.volumeOf(claim);
        return volume == null ? null : context.view(Kind.PERSISTENT_VOLUME).get(volume);
    }

    private void warnIfShared(Key<Unstructured> claim, @Nullable Unstructured volume) {
        if (volume != null && users.getOrDefault(claim, Map.of()).size() > 1 && isForOneNode(volume)) {
            context.report(ATTACH.about(
                    claim,
                    "pods on two nodes use this claim, whose volume attaches to one. Attaching is not"
                            + " modelled: in a real cluster the later pod would wait with a Multi-Attach error"));
        }
    }

    private boolean isForOneNode(Unstructured volume) {
        Fields spec = volume.spec();
        List<String> modes = spec.strings("accessModes");
        if (modes.contains("ReadWriteMany") || modes.contains("ReadOnlyMany")) {
            return false;
        }
        if (!spec.has("csi")) {
            return DISKS.stream().anyMatch(spec::has);
        }
        Unstructured driver = context.view(Kind.CSI_DRIVER)
                .get(Kind.CSI_DRIVER.key(spec.object("csi").string("driver", "")));
        return driver == null || driver.spec().bool("attachRequired", true);
    }
}
