package io.towtank.core.model;

import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the volumes that attach to one node at a time, and their attachments, for the kubelet and the controller alike. */
public final class Disks {
    /** The field of a node's status that lists the disks which its kubelet has yet to unmount. */
    public static final String IN_USE = "volumesInUse";

    /** The in-tree sources, each with the field that identifies its disk. */
    private static final Fields IN_TREE = Fields.of(
            "awsElasticBlockStore", "volumeID",
            "azureDisk", "diskURI",
            "cinder", "volumeID",
            "gcePersistentDisk", "pdName",
            "vsphereVolume", "volumePath");

    /** Drivers of these names come with a CSIDriver that says {@code attachRequired: false}, which inputs often lack. */
    private static final Pattern UNATTACHED = Pattern.compile("\\b(efs|nfs|smb|file|filestore|local|hostpath)\\b");

    private Disks() {}

    /** The name of the volume in a node's status; null if it never waits for an attachment. */
    public static @Nullable String uniqueName(
            Unstructured volume, Function<Key<Unstructured>, @Nullable Unstructured> drivers) {
        Fields spec = volume.spec();
        if (spec.strings("accessModes").stream().anyMatch(mode -> mode.endsWith("Many"))) {
            return null;
        }
        if (!spec.has("csi")) {
            return inTreeName(spec);
        }
        String name = spec.object("csi").string("driver", "");
        Unstructured driver = drivers.apply(Kind.CSI_DRIVER.key(name));
        boolean attaches = driver == null
                ? !UNATTACHED.matcher(name).find()
                : driver.spec().bool("attachRequired", true);
        return attaches ? "kubernetes.io/csi/" + name + "^" + spec.object("csi").string("volumeHandle", "") : null;
    }

    /** The name of the in-tree disk of a PersistentVolume's spec or of a pod's volume; null if it has none. */
    public static @Nullable String inTreeName(Fields source) {
        for (int i = 0; i < IN_TREE.size(); i++) {
            String type = IN_TREE.keyAt(i);
            if (source.has(type)) {
                return "kubernetes.io/" + type + "/" + source.object(type).string(IN_TREE.string(type, ""), "");
            }
        }
        return null;
    }

    public static @Nullable String volumeOf(Unstructured attachment) {
        return attachment.spec().object("source").string("persistentVolumeName");
    }

    public static String nodeOf(Unstructured attachment) {
        return attachment.spec().string("nodeName", "");
    }

    public static boolean isAttached(Unstructured attachment) {
        return attachment.status().bool("attached", false) && !attachment.isTerminating();
    }
}
