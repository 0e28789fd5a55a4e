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

    /**
     * What a PersistentVolume's spec says of its disk.
     *
     * @param attaches whether it does if its driver has no CSIDriver
     */
    private record Disk(@Nullable String name, @Nullable Key<Unstructured> driver, boolean attaches) {
        static Disk of(Fields spec) {
            for (String mode : spec.strings("accessModes")) {
                if (mode.endsWith("Many")) {
                    return new Disk(null, null, false);
                }
            }
            if (!spec.has("csi")) {
                return new Disk(inTreeName(spec), null, true);
            }
            String driver = spec.object("csi").string("driver", "");
            String name =
                    "kubernetes.io/csi/" + driver + "^" + spec.object("csi").string("volumeHandle", "");
            return new Disk(
                    name,
                    Kind.CSI_DRIVER.key(driver),
                    !UNATTACHED.matcher(driver).find());
        }
    }

    private Disks() {}

    /** The name of the volume in a node's status; null if it never waits for an attachment. */
    public static @Nullable String uniqueName(
            Unstructured volume, Function<Key<Unstructured>, @Nullable Unstructured> drivers) {
        Disk disk = volume.spec().decoded(Disk.class, Disk::of);
        Unstructured driver = disk.driver() == null ? null : drivers.apply(disk.driver());
        boolean attaches = driver == null ? disk.attaches() : driver.spec().bool("attachRequired", true);
        return attaches ? disk.name() : null;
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
