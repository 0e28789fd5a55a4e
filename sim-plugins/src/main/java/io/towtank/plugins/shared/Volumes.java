package io.towtank.plugins.shared;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Resources;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import org.jspecify.annotations.Nullable;

/** Reads and writes the fields of claims and volumes, for the scheduler and the volume controllers alike. */
public final class Volumes {
    public static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
    public static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";
    private static final String BOUND_BY_CONTROLLER = "pv.kubernetes.io/bound-by-controller";
    public static final String NO_PROVISIONER = "kubernetes.io/no-provisioner";
    public static final String BOUND = "Bound";

    private Volumes() {}

    public static String phase(Unstructured object) {
        return object.status().string("phase", "");
    }

    public static Unstructured inPhase(Unstructured object, String phase) {
        return object.withStatus(object.status().with("phase", phase));
    }

    public static @Nullable Key<Unstructured> volumeOf(Unstructured claim) {
        String name = claim.spec().string("volumeName", "");
        return name.isEmpty() ? null : Kind.PERSISTENT_VOLUME.key(name);
    }

    public static @Nullable Key<Unstructured> claimOf(Unstructured volume) {
        Fields reference = volume.spec().object("claimRef");
        return reference.isEmpty()
                ? null
                : Kind.PERSISTENT_VOLUME_CLAIM.key(reference.string("namespace", ""), reference.string("name", ""));
    }

    /** Empty for a volume that is free, or that a user has reserved for a claim by its name. */
    public static String claimUid(Unstructured volume) {
        return volume.spec().object("claimRef").string("uid", "");
    }

    public static boolean pointsAt(Unstructured volume, Unstructured claim) {
        return claim.key().equals(claimOf(volume))
                && (claimUid(volume).isEmpty() || claimUid(volume).equals(claim.uid()));
    }

    public static long capacity(Unstructured volume) {
        return Resources.of(volume.spec().object("capacity")).get("storage");
    }

    /** Whether it is large enough, and of the same mode, with every way of access that the claim asks for. */
    public static boolean canHold(Unstructured volume, Unstructured claim) {
        return misfit(volume, claim, false) == null;
    }

    /** Why it cannot hold the claim, in upstream's words and order. */
    public static @Nullable String misfit(Unstructured volume, Unstructured claim, boolean classCounts) {
        Fields wanted = claim.spec();
        if (volume.isTerminating()) {
            return "the volume is marked for deletion \"" + volume.name() + "\"";
        } else if (capacity(volume)
                < Resources.of(wanted.object("resources").object("requests")).get("storage")) {
            return "requested PV is too small";
        } else if (classCounts && !StorageClasses.nameOf(volume).equals(StorageClasses.nameOf(claim))) {
            return "storageClassName does not match";
        } else if (!haveOneMode(volume, claim)) {
            return "incompatible volumeMode";
        }
        return volume.spec().strings("accessModes").containsAll(wanted.strings("accessModes"))
                ? null
                : "incompatible accessMode";
    }

    public static boolean isSelectedBy(Unstructured volume, Unstructured claim) {
        return !claim.spec().has("selector") || claim.selector().matches(volume.labels());
    }

    public static Unstructured boundVolume(Unstructured volume, Unstructured claim) {
        return inPhase(reserve(volume, claim), BOUND);
    }

    public static Unstructured boundClaim(Unstructured claim, Unstructured volume) {
        Meta meta = claim.meta().withAnnotation(BIND_COMPLETED, "yes");
        Fields status = claim.status()
                .with("phase", BOUND)
                .withUnlessZero("accessModes", volume.spec().strings("accessModes"))
                .withUnlessZero("capacity", volume.spec().object("capacity"));
        return claim.withMeta(volumeOf(claim) == null ? meta.withAnnotation(BOUND_BY_CONTROLLER, "yes") : meta)
                .withSpec(claim.spec().with("volumeName", volume.name()))
                .withStatus(status);
    }

    /** What a volume's {@code claimRef} says of that claim. */
    public static Fields referenceTo(Unstructured claim) {
        return Fields.of(
                "apiVersion",
                "v1",
                "kind",
                "PersistentVolumeClaim",
                "namespace",
                claim.namespace(),
                "name",
                claim.name(),
                "uid",
                claim.uid());
    }

    /** The volume, pointing at that claim. One that pointed at none is marked as not being a user's choice. */
    public static Unstructured reserve(Unstructured volume, Unstructured claim) {
        Unstructured reserved = volume.withSpec(volume.spec().with("claimRef", referenceTo(claim)));
        return volume.spec().object("claimRef").isEmpty()
                ? reserved.withMeta(volume.meta().withAnnotation(BOUND_BY_CONTROLLER, "yes"))
                : reserved;
    }

    /** Whether they are of the same mode, a file system or a block device. */
    public static boolean haveOneMode(Unstructured volume, Unstructured claim) {
        return volume.spec()
                .string("volumeMode", "Filesystem")
                .equals(claim.spec().string("volumeMode", "Filesystem"));
    }
}
