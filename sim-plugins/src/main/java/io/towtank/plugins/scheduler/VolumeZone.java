package io.towtank.plugins.scheduler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.Rejection;
import java.util.ArrayList;
import java.util.List;

/** Keeps a pod in the zones and regions that its volumes' labels name. */
final class VolumeZone implements FilterPlugin {
    private static final Rejection ELSEWHERE = Rejection.unresolvable("node(s) had no available volume zone");
    private static final List<String> KEYS = List.of(Labels.OLD_ZONE, Labels.OLD_REGION, Labels.ZONE, Labels.REGION);

    private final Storage storage;
    private final NodeResultCache<List<Label>> verdicts;

    /** A volume's label, which lists values as {@code a__b}. */
    private record Label(String key, List<String> values) {
        boolean admits(Labels node) {
            String value = node.get(key);
            if (value == null) {
                value = node.get(
                        key.equals(Labels.OLD_ZONE)
                                ? Labels.ZONE
                                : key.equals(Labels.OLD_REGION) ? Labels.REGION : key);
            }
            return value != null && values.contains(value);
        }
    }

    VolumeZone(Handle handle) {
        storage = new Storage(handle);
        // A node without any such label is taken to be in a cluster of one zone.
        verdicts = new NodeResultCache<>(
                handle.cluster(),
                (labels, node) -> KEYS.stream().noneMatch(node.labels()::has)
                                || labels.stream().allMatch(label -> label.admits(node.labels()))
                        ? 1
                        : 0);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        if (pod.spec().volumes().isEmpty()) {
            return Filtering.skip();
        }
        List<Label> labels = new ArrayList<>();
        for (String name : Storage.namedClaims(pod)) {
            Unstructured claim = storage.claim(pod.namespace(), name);
            if (claim == null) {
                return Filtering.refuse(Storage.notFound("persistentvolumeclaim", name));
            }
            Unstructured volume = storage.volume(Storage.volumeName(claim));
            if (volume != null) {
                collect(volume, labels);
            } else if (!Storage.volumeName(claim).isEmpty()) {
                return Filtering.refuse(Storage.notFound("persistentvolume", Storage.volumeName(claim)));
            } else if (!storage.waitsForConsumer(claim)) {
                return Filtering.refuse(whyUnbound(claim));
            }
        }
        if (labels.isEmpty()) {
            return Filtering.skip();
        }
        NodeResultCache<List<Label>>.Results fits = verdicts.forRule(labels);
        return Filtering.by(Filtering.Reads.CLUSTER, node -> fits.of(node) == 1 ? null : ELSEWHERE);
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, TaintHint::helps);
        hints.on(Kind.NODE, Storage::onNewLabels);
        hints.on(Kind.PERSISTENT_VOLUME_CLAIM, (before, after) -> Storage.usersOf(after));
        hints.on(Kind.STORAGE_CLASS, (before, after) -> before == null ? Hints.ALL : Hints.NONE);
        hints.on(
                Kind.PERSISTENT_VOLUME,
                (before, after) -> Hints.bringsNewLabels(before, after) ? Hints.ALL : Hints.NONE);
    }

    private String whyUnbound(Unstructured claim) {
        String className = StorageClasses.nameOf(claim);
        if (className.isEmpty()) {
            return "PersistentVolumeClaim had no pv name and storageClass name";
        }
        return storage.classOf(claim) == null
                ? Storage.notFound("storageclass.storage.k8s.io", className)
                : "PersistentVolume had no name";
    }

    private static void collect(Unstructured volume, List<Label> into) {
        for (String key : KEYS) {
            String value = volume.labels().get(key);
            List<String> values = value == null ? List.of("") : List.of(value.split("__", -1));
            if (!values.contains("")) {
                into.add(new Label(key, values));
            }
        }
    }
}
