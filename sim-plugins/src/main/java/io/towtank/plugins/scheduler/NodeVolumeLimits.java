package io.towtank.plugins.scheduler;

import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the distinct volumes of each CSI driver on a node within what its CSINode allows. */
final class NodeVolumeLimits implements FilterPlugin {
    private static final Gap IN_TREE =
            Gap.hindrance("in-tree-limits", "A pod has an in-tree disk, and a CSINode limits how many volumes attach.");

    private static final Rejection TOO_MANY = Rejection.of("node(s) exceed max volume count");
    private static final List<String> MIGRATED =
            List.of("awsElasticBlockStore", "gcePersistentDisk", "azureDisk", "cinder", "portworxVolume");

    private final Storage storage;
    private View.@Nullable Index<String, Unstructured> attachments;

    /** One group, which counts the CSINodes without listing them. */
    private View.@Nullable Index<Kind<?>, Unstructured> csiNodesByKind;

    private record Attachable(String driver, String handle) {}

    NodeVolumeLimits(Handle handle) {
        storage = new Storage(handle);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        if (pod.spec().volumes().isEmpty()) {
            return Filtering.skip();
        }
        View<Unstructured> csiNodes = storage.handle().view(Kind.CSI_NODE);
        if (csiNodesByKind == null) {
            csiNodesByKind = csiNodes.index(Unstructured::kind);
        }
        if (csiNodesByKind.count(Kind.CSI_NODE) == 0) {
            return Filtering.skip();
        }
        pod.spec().volumes().forEach(this::reportIfMigrated);
        Set<Attachable> wanted = new LinkedHashSet<>();
        collect(pod, wanted);
        if (wanted.isEmpty()) {
            return Filtering.skip();
        }
        return Filtering.by(node -> {
            Unstructured csiNode = csiNodes.get(Kind.CSI_NODE.key(node.name()));
            return csiNode != null && exceeds(wanted, node, csiNode) ? TOO_MANY : null;
        });
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(Kind.NODE, (before, after) -> before == null ? Hints.ALL : Hints.NONE);
        hints.on(Kind.CSI_NODE, (before, after) -> after != null ? Hints.ALL : Hints.NONE);
        hints.on(Kind.VOLUME_ATTACHMENT, (before, after) -> after == null ? Hints.ALL : Hints.NONE);
        hints.on(
                Kind.POD,
                (before, after) -> before != null
                                && Hints.freesRoom(before, after)
                                && !before.claimNames().isEmpty()
                        ? Hints.ALL
                        : Hints.NONE);
    }

    private boolean exceeds(Set<Attachable> wanted, NodeInfo node, Unstructured csiNode) {
        Set<Attachable> attached = null;
        for (Fields driver : csiNode.spec().objects("drivers")) {
            Long limit = driver.object("allocatable").number("count");
            if (limit != null) {
                attached = attached == null ? attachedTo(node) : attached;
                String name = driver.string("name", "");
                long added = 0;
                for (Attachable volume : wanted) {
                    added += volume.driver().equals(name) && !attached.contains(volume) ? 1 : 0;
                }
                if (added > 0
                        && added
                                        + attached.stream()
                                                .filter(volume ->
                                                        volume.driver().equals(name))
                                                .count()
                                > limit) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Its pods' volumes, and those that are still attached without a pod. */
    private Set<Attachable> attachedTo(NodeInfo node) {
        Set<Attachable> attached = new LinkedHashSet<>();
        node.pods().forEach(pod -> collect(pod, attached));
        if (attachments == null) {
            attachments = storage.handle()
                    .view(Kind.VOLUME_ATTACHMENT)
                    .index(attachment -> attachment.spec().string("nodeName"));
        }
        for (Unstructured attachment : attachments.get(node.name())) {
            Unstructured volume =
                    storage.volume(attachment.spec().object("source").string("persistentVolumeName", ""));
            if (volume != null) {
                collect(volume, attached);
            }
        }
        return attached;
    }

    private void collect(Pod pod, Set<Attachable> into) {
        for (String name : pod.claimNames()) {
            Unstructured claim = storage.claim(pod.namespace(), name);
            Unstructured volume = claim == null ? null : storage.volume(Storage.volumeName(claim));
            Unstructured storageClass = claim == null || volume != null ? null : storage.classOf(claim);
            if (volume != null) {
                collect(volume, into);
            } else if (storageClass != null) {
                // A volume that is yet to be made goes by its claim's name.
                into.add(new Attachable(
                        storageClass.body().string("provisioner", ""), "claim " + pod.namespace() + "/" + name));
            }
        }
    }

    private void collect(Unstructured volume, Set<Attachable> into) {
        Fields csi = volume.spec().object("csi");
        if (csi.isEmpty()) {
            reportIfMigrated(volume.spec());
        } else {
            into.add(new Attachable(csi.string("driver", ""), csi.string("volumeHandle", "")));
        }
    }

    private void reportIfMigrated(Fields source) {
        for (String type : MIGRATED) {
            if (source.has(type)) {
                storage.handle()
                        .context()
                        .report(IN_TREE.everywhere(
                                "attach limits for in-tree volumes (" + type + ") are not modelled"));
            }
        }
    }
}
