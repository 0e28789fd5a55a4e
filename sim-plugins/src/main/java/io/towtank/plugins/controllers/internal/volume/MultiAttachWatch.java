package io.towtank.plugins.controllers.internal.volume;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.internal.Volumes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands in for the attach-detach controller, which is not modelled: it warns where that one would hold a pod back. */
public final class MultiAttachWatch {
    private static final List<String> DISKS =
            List.of("awsElasticBlockStore", "azureDisk", "cinder", "gcePersistentDisk", "vsphereVolume");

    private final ActorContext context;

    /** For each claim, how many unfinished pods use it on each node. */
    private final Map<Key<Unstructured>, Map<String, Integer>> users = new HashMap<>();

    private boolean watchesPods;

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
            nodes.merge(pod.nodeName(), does ? 1 : -1, (old, more) -> old + more == 0 ? null : old + more);
            if (nodes.isEmpty()) {
                users.remove(claim);
            } else if (does && nodes.size() > 1) {
                warnIfShared(claim, volumeOf(claim));
            }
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
            context.warn("pods on two nodes use the claim " + claim + ", whose volume attaches to one. Attaching is not"
                    + " modelled: in a real cluster the later pod would wait with a Multi-Attach error");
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
