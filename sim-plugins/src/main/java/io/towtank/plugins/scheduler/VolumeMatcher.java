package io.towtank.plugins.scheduler;

import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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

    private final FreeVolumes free = new FreeVolumes();

    /** Numbers the kinds of claim: those with one class and one spec are suited by the same volumes. */
    private long claimKinds;

    private List<Object> lastClaimKind = List.of();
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

    /** What one attempt needs to know of an unbound claim. */
    final class Request {
        private final Unstructured claim;
        private final long kind;
        private final @Nullable String selectedNode;
        private final @Nullable Unstructured preBound;
        private @Nullable Predicate<Node> provisioner;

        private Request(Unstructured claim) {
            this.claim = claim;
            List<Object> claimKind = List.of(StorageClasses.nameOf(claim), claim.spec());
            kind = claimKind.equals(lastClaimKind) ? claimKinds : ++claimKinds;
            lastClaimKind = claimKind;
            Choice assumed = chosen.get(claim.key());
            selectedNode = assumed != null && assumed.volume() == null
                    ? assumed.node()
                    : claim.meta().annotations().string(Volumes.SELECTED_NODE);
            preBound = selectedNode == null ? preBoundTo(claim, assumed) : null;
        }

        private boolean canProvisionOn(NodeInfo node) {
            if (selectedNode != null && !selectedNode.equals(node.name())) {
                return false;
            }
            if (provisioner == null) {
                provisioner = provisionerOf(claim);
            }
            return provisioner.test(node.node());
        }

        private boolean isSuitedBy(FreeVolumes.Volume volume) {
            if (volume.comparedWith != kind) {
                volume.comparedWith = kind;
                volume.suits = isCompatible(volume.object, claim) && matchesSelectorAndModes(volume.object, claim);
            }
            return volume.suits;
        }
    }

    /** The claims must come smallest first. */
    List<Request> requestsFor(List<Unstructured> claims) {
        List<Request> requests = new ArrayList<>(claims.size());
        claims.forEach(claim -> requests.add(new Request(claim)));
        return requests;
    }

    /** Whether the node will do for all the claims. A single claim competes with none, so its choice is not kept. */
    boolean matches(List<Request> requests, NodeInfo node) {
        return requests.size() == 1
                ? volumeFor(requests.get(0), node, List.of()) != null
                        || requests.get(0).canProvisionOn(node)
                : match(requests, node) != null;
    }

    /** A choice for each of the claims; {@code null} if the node will not do for one. */
    @Nullable
    List<Choice> match(List<Request> requests, NodeInfo node) {
        List<Choice> choices = new ArrayList<>(requests.size());
        for (Request request : requests) {
            Unstructured volume = volumeFor(request, node, choices);
            if (volume == null && !request.canProvisionOn(node)) {
                return null;
            }
            choices.add(new Choice(request.claim, volume, node.name()));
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

    private @Nullable Unstructured preBoundTo(Unstructured claim, @Nullable Choice assumed) {
        List<Unstructured> preBound = new ArrayList<>(byClaim().get(claim.key()));
        if (assumed != null && assumed.volume() != null) {
            preBound.add(assumed.volume());
        }
        for (Unstructured volume : preBound) {
            String uid = Volumes.claimUid(volume);
            if ((uid.isEmpty() || uid.equals(claim.uid())) && isCompatible(volume, claim)) {
                return volume;
            }
        }
        return null;
    }

    /** Returns the volume that is pre-bound to the claim, or else the smallest available one that matches. */
    private @Nullable Unstructured volumeFor(Request request, NodeInfo node, List<Choice> taken) {
        if (request.selectedNode != null) {
            return null;
        }
        if (request.preBound != null) {
            return Storage.reaches(request.preBound, node.node()) ? request.preBound : null;
        }
        FreeVolumes.Volume smallest = null;
        for (FreeVolumes.Volume volume : free.reachableFrom(node)) {
            if (!volume.isGone
                    && (smallest == null || volume.capacity.compareTo(smallest.capacity) < 0)
                    && request.isSuitedBy(volume)
                    && !claimOfVolume.containsKey(volume.name)
                    && (taken.isEmpty() || taken.stream().noneMatch(choice -> volume.object.equals(choice.volume())))) {
                smallest = volume;
            }
        }
        return smallest == null ? null : smallest.object;
    }

    static Quantity capacityOf(Unstructured volume) {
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
        return Volumes.isSelectedBy(volume, claim)
                && volume.spec().strings("accessModes").containsAll(claim.spec().strings("accessModes"));
    }

    /** Tells the nodes on which the claim's class can make a volume. */
    private Predicate<Node> provisionerOf(Unstructured claim) {
        Unstructured storageClass = storage.classOf(claim);
        String provisioner = storageClass == null ? "" : storageClass.body().string("provisioner", "");
        if (storageClass == null || provisioner.isEmpty() || provisioner.equals(Volumes.NO_PROVISIONER)) {
            return node -> false;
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
        return node -> topologies.isEmpty()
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
            volumes.onChange(free::changed);
            byClaim = volumes.index(Volumes::claimOf);
        }
        return byClaim;
    }
}
