package io.towtank.plugins.scheduler;

import io.towtank.core.model.Counts;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Keeps a ReadWriteOncePod claim to one pod, and a disk that a pod names directly to one writer on each node. */
final class VolumeRestrictions implements FilterPlugin {
    private static final Rejection DISK_IN_USE = Rejection.of("node(s) had no available disk");
    private static final Rejection CLAIM_IN_USE = Rejection.of(
            "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by"
                    + " another pod");

    private final Storage storage;

    /** How many placed pods use each claim. */
    private static final class Users implements ClusterIndex {
        private final Map<Key<Unstructured>, Integer> byClaim = new HashMap<>();

        @Override
        public void podAdded(Pod pod, NodeInfo node) {
            Storage.namedClaims(pod).forEach(name -> Counts.add(byClaim, keyOf(pod, name), 1));
        }

        @Override
        public void podRemoved(Pod pod, NodeInfo node) {
            Storage.namedClaims(pod).forEach(name -> Counts.add(byClaim, keyOf(pod, name), -1));
        }
    }

    VolumeRestrictions(Handle handle) {
        storage = new Storage(handle);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        if (pod.spec().volumes().isEmpty()) {
            return Filtering.skip();
        }
        List<Key<Unstructured>> exclusive = new ArrayList<>();
        for (String name : Storage.namedClaims(pod)) {
            Unstructured claim = storage.claim(pod.namespace(), name);
            if (claim == null) {
                return Filtering.refuse(Storage.notFound("persistentvolumeclaim", name));
            }
            if (claim.spec().strings("accessModes").contains("ReadWriteOncePod")) {
                exclusive.add(claim.key());
            }
        }
        boolean hasDisk = hasDisk(pod);
        if (exclusive.isEmpty() && !hasDisk) {
            return Filtering.skip();
        }
        Users users = storage.handle().cluster().index(Users.class, cluster -> new Users());
        return Filtering.by(Filtering.Reads.CLUSTER, node -> {
            if (hasDisk && node.pods().stream().anyMatch(other -> shareADisk(pod, other))) {
                return DISK_IN_USE;
            }
            for (int i = 0; i < exclusive.size(); i++) {
                if (users.byClaim.containsKey(exclusive.get(i))) {
                    return CLAIM_IN_USE;
                }
            }
            return null;
        });
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(Kind.NODE, (before, after) -> before == null ? Hints.ALL : Hints.NONE);
        hints.on(Kind.PERSISTENT_VOLUME_CLAIM, (before, after) -> Storage.usersOf(before == null ? after : null));
        hints.on(
                Kind.POD,
                (before, after) -> before == null || !Hints.freesRoom(before, after)
                        ? Hints.NONE
                        : pod -> shareADisk(pod, before)
                                || (pod.namespace().equals(before.namespace())
                                        && !Collections.disjoint(
                                                Storage.namedClaims(pod), Storage.namedClaims(before))));
    }

    private static Key<Unstructured> keyOf(Pod pod, String claim) {
        return Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), claim);
    }

    private static boolean hasDisk(Pod pod) {
        for (Fields volume : pod.spec().volumes()) {
            if (diskType(volume) != null) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable String diskType(Fields volume) {
        for (String type : List.of("gcePersistentDisk", "awsElasticBlockStore", "iscsi", "rbd")) {
            if (volume.has(type)) {
                return type;
            }
        }
        return null;
    }

    private static boolean shareADisk(Pod pod, Pod other) {
        for (Fields volume : pod.spec().volumes()) {
            String type = diskType(volume);
            for (Fields theirs : other.spec().volumes()) {
                if (type != null && theirs.has(type) && conflict(type, volume.object(type), theirs.object(type))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean conflict(String type, Fields ours, Fields theirs) {
        boolean written = !ours.bool("readOnly", false) || !theirs.bool("readOnly", false);
        BiPredicate<String, String> same =
                (key, otherwise) -> ours.string(key, otherwise).equals(theirs.string(key, otherwise));
        return switch (type) {
            case "awsElasticBlockStore" -> same.test("volumeID", "");
            case "gcePersistentDisk" -> written && same.test("pdName", "");
            case "iscsi" -> written && same.test("iqn", "");
            default ->
                written
                        && same.test("pool", "rbd")
                        && same.test("image", "")
                        && !Collections.disjoint(ours.strings("monitors"), theirs.strings("monitors"));
        };
    }
}
