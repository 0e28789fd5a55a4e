package io.towtank.plugins.scheduler;

import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Handle;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds each unbound claim a volume that a node can reach, or a class that can make one there. */
final class VolumeMatcher {
    private static final Gap CAPACITY = Gap.hindrance(
            "storage-capacity", "A claim is to be provisioned by a CSIDriver that tracks `storageCapacity`.");

    private final Handle handle;
    private final Storage storage;

    // The choices for pods that are not bound yet, which the API may not show.
    private final Map<String, Key<Unstructured>> claimOfVolume = new HashMap<>();
    private final Map<Key<Unstructured>, Choice> chosen = new HashMap<>();

    // These are indexed by their node affinity, so that a node's local volumes are found without trying all.
    private final SelectorIndex<Unstructured> free = new SelectorIndex<>();
    private View.@Nullable Index<Key<Unstructured>, Unstructured> byClaim;

    /**
     * The planned binding of one claim.
     *
     * @param volume {@code null} if it is to be provisioned
     */
    record Choice(Unstructured claim, @Nullable Unstructured volume, String node) {}

    private record Size(Quantity bytes) {
        static Quantity of(Fields resources) {
            return resources
                    .decoded(Size.class, list -> {
                        Object storage = list.get("storage");
                        return new Size(storage == null ? Quantity.ZERO : Quantity.parse(storage));
                    })
                    .bytes();
        }
    }

    VolumeMatcher(Handle handle) {
        this.handle = handle;
        storage = new Storage(handle);
    }

    static Quantity requestOf(Unstructured claim) {
        return Size.of(claim.spec().object("resources").object("requests"));
    }

    /** A choice for each of the claims, which come smallest first; {@code null} if the node will not do for one. */
    @Nullable
    List<Choice> match(List<Unstructured> claims, Node node) {
        List<Choice> choices = new ArrayList<>(claims.size());
        for (Unstructured claim : claims) {
            Choice assumed = chosen.get(claim.key());
            String selected = assumed != null && assumed.volume() == null
                    ? assumed.node()
                    : claim.meta().annotations().string(Volumes.SELECTED_NODE);
            if (selected != null && !selected.equals(node.name())) {
                return null;
            }
            Unstructured volume = selected != null ? null : volumeFor(claim, node, choices);
            if (volume == null && !canProvision(claim, node)) {
                return null;
            }
            choices.add(new Choice(claim, volume, node.name()));
        }
        return choices;
    }

    void assume(Choice choice) {
        chosen.put(choice.claim().key(), choice);
        if (choice.volume() != null) {
            claimOfVolume.put(choice.volume().name(), choice.claim().key());
        }
    }

    void forget(Choice choice) {
        chosen.remove(choice.claim().key());
        if (choice.volume() != null) {
            claimOfVolume.remove(choice.volume().name());
        }
    }

    /** Returns the volume that is pre-bound to the claim, or else the smallest available one that matches. */
    private @Nullable Unstructured volumeFor(Unstructured claim, Node node, List<Choice> taken) {
        List<Unstructured> preBound = new ArrayList<>(byClaim().get(claim.key()));
        Choice assumed = chosen.get(claim.key());
        if (assumed != null && assumed.volume() != null) {
            preBound.add(assumed.volume());
        }
        for (Unstructured volume : preBound) {
            String uid = Volumes.claimUid(volume);
            if ((uid.isEmpty() || uid.equals(claim.uid())) && isCompatible(volume, claim)) {
                return Storage.reaches(volume, node) ? volume : null;
            }
        }
        Unstructured smallest = null;
        for (Unstructured volume : free.matching(node.labels())) {
            if ((smallest == null || capacityOf(volume).compareTo(capacityOf(smallest)) < 0)
                    && !claimOfVolume.containsKey(volume.name())
                    && isCompatible(volume, claim)
                    && matchesSelectorAndModes(volume, claim)
                    && Storage.reaches(volume, node)
                    && taken.stream().noneMatch(choice -> volume.equals(choice.volume()))) {
                smallest = volume;
            }
        }
        return smallest;
    }

    private static Quantity capacityOf(Unstructured volume) {
        return Size.of(volume.spec().object("capacity"));
    }

    private static boolean isCompatible(Unstructured volume, Unstructured claim) {
        return StorageClasses.nameOf(volume).equals(StorageClasses.nameOf(claim))
                && !volume.isTerminating()
                && capacityOf(volume).compareTo(requestOf(claim)) >= 0
                && Volumes.haveOneMode(volume, claim)
                && volume.spec()
                        .string("volumeAttributesClassName", "")
                        .equals(claim.spec().string("volumeAttributesClassName", ""));
    }

    private static boolean matchesSelectorAndModes(Unstructured volume, Unstructured claim) {
        return (!claim.spec().has("selector")
                        || Selector.at(claim.spec(), "selector").matches(volume.labels()))
                && volume.spec().strings("accessModes").containsAll(claim.spec().strings("accessModes"));
    }

    private boolean canProvision(Unstructured claim, Node node) {
        Unstructured storageClass = storage.classOf(claim);
        String provisioner = storageClass == null ? "" : storageClass.body().string("provisioner", "");
        if (storageClass == null || provisioner.isEmpty() || provisioner.equals(Volumes.NO_PROVISIONER)) {
            return false;
        }
        Unstructured driver = handle.view(Kind.CSI_DRIVER).get(Kind.CSI_DRIVER.key(provisioner));
        if (driver != null && driver.spec().bool("storageCapacity", false)) {
            handle.context()
                    .report(CAPACITY.about(
                            claim.key(),
                            "storage capacity tracking is not modelled: " + provisioner
                                    + " is taken to have room everywhere"));
        }
        List<Fields> topologies = storageClass.body().objects("allowedTopologies");
        return topologies.isEmpty()
                || topologies.stream().anyMatch(term -> allows(term.objects("matchLabelExpressions"), node));
    }

    private static boolean allows(List<Fields> expressions, Node node) {
        for (Fields expression : expressions) {
            String value = node.labels().get(expression.string("key", ""));
            if (value == null || !expression.strings("values").contains(value)) {
                return false;
            }
        }
        return !expressions.isEmpty();
    }

    private View.Index<Key<Unstructured>, Unstructured> byClaim() {
        if (byClaim == null) {
            View<Unstructured> volumes = handle.view(Kind.PERSISTENT_VOLUME);
            volumes.onChange(this::indexIfAvailable);
            byClaim = volumes.index(Volumes::claimOf);
        }
        return byClaim;
    }

    private void indexIfAvailable(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (before != null) {
            free.remove(before);
        }
        if (after != null
                && !after.spec().has("claimRef")
                && after.status().string("phase", "").equals("Available")) {
            NodeSelector reach = Storage.reachOf(after);
            free.put(
                    after,
                    reach != null && reach.terms().size() == 1
                            ? Selector.of(reach.terms().get(0).labels())
                            : Selector.EVERYTHING);
        }
    }
}
