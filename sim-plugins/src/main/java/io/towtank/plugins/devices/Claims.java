package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and edits ResourceClaims, and the fields by which a pod refers to them. */
public final class Claims {
    public static final String FINALIZER = "resource.kubernetes.io/delete-protection";
    public static final String ENTRY_ANNOTATION = "resource.kubernetes.io/pod-claim-name";
    public static final int MAX_DEVICES = 32;

    private static final int MAX_PREFIX = 57;

    private Claims() {}

    public static boolean isAllocated(Unstructured claim) {
        return claim.status().has("allocation");
    }

    /** Whether the devices of an allocated claim can be used from that node. */
    public static boolean reaches(Unstructured claim, Node node) {
        Fields allocation = claim.status().object("allocation");
        return !allocation.has("nodeSelector")
                || NodeSelector.of(allocation.object("nodeSelector")).matches(node);
    }

    /** The devices that the claim keeps from others. Admin access keeps none. */
    public static List<DeviceId> heldDevices(Unstructured claim) {
        return claim.status().object("allocation").object("devices").objects("results").stream()
                .filter(result -> !result.bool("adminAccess", false))
                .map(DeviceId::of)
                .toList();
    }

    public static List<Fields> consumers(Unstructured claim) {
        return claim.status().objects("reservedFor");
    }

    public static boolean isReservedFor(Unstructured claim, Pod pod) {
        return consumers(claim).stream().anyMatch(consumer -> pod.uid().equals(consumer.get("uid")));
    }

    public static Unstructured withConsumers(Unstructured claim, List<Fields> consumers) {
        return claim.withStatus(claim.status().with("reservedFor", consumers.isEmpty() ? null : consumers));
    }

    public static Unstructured reservedFor(Unstructured claim, Pod pod) {
        if (isReservedFor(claim, pod)) {
            return claim;
        }
        List<Fields> consumers = new ArrayList<>(consumers(claim));
        consumers.add(Fields.of("resource", "pods", "name", pod.name(), "uid", pod.uid()));
        return withConsumers(claim, consumers);
    }

    public static Unstructured withoutConsumer(Unstructured claim, Pod pod) {
        return withConsumers(
                claim,
                consumers(claim).stream()
                        .filter(consumer -> !pod.uid().equals(consumer.get("uid")))
                        .toList());
    }

    /** The claim with that allocation, and with the finalizer that protects it. */
    public static Unstructured allocated(Unstructured claim, Fields allocation) {

        return claim.withMeta(claim.meta().withFinalizer(FINALIZER))
                .withStatus(claim.status().with("allocation", allocation));
    }

    public static Unstructured deallocated(Unstructured claim) {
        return claim.withStatus(claim.status().without(List.of("allocation", "reservedFor", "devices")));
    }

    /** The pod for which the claim was made from a template. */
    public static @Nullable Key<Pod> ownerOf(Unstructured claim) {
        Owner owner = claim.meta().controller();
        return owner != null && owner.is(Kind.POD) ? Kind.POD.key(claim.namespace(), owner.name()) : null;
    }

    public static boolean isOwnedBy(Unstructured claim, Pod pod) {
        Owner owner = claim.meta().controller();
        return owner != null && owner.uid().equals(pod.uid());
    }

    /** The claim that the template gives for one entry of a pod. It has a {@code generateName} and no name. */
    public static Unstructured fromTemplate(Unstructured template, Pod pod, String entry) {
        String prefix = pod.name() + "-" + entry + "-";
        if (prefix.length() > MAX_PREFIX) {
            // Both parts are cut in proportion, so that each stays recognizable.
            prefix = pod.name().substring(0, pod.name().length() * MAX_PREFIX / prefix.length()) + "-"
                    + entry.substring(0, entry.length() * MAX_PREFIX / prefix.length());
        }
        Fields metadata = template.spec().object("metadata");
        Meta meta = Meta.named(pod.namespace(), "")
                .withGenerateName(prefix)
                .withLabels(Labels.of(metadata.object("labels")))
                .withAnnotations(metadata.object("annotations").with(ENTRY_ANNOTATION, entry))
                .withOwners(List.of(Owner.controller(pod)));
        return Unstructured.of(
                Kind.RESOURCE_CLAIM, meta, Fields.of("spec", template.spec().object("spec")));
    }
}
