package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a pod's {@code resourceClaims}.
 *
 * @param template the template that its claim is made from; null if it names a claim
 * @param claim null while a claim is yet to be made, and if none is needed
 * @param isPending whether a claim is yet to be made
 */
public record PodClaim(
        String name,
        @Nullable Key<Unstructured> template,
        @Nullable Key<Unstructured> claim,
        boolean isPending) {
    private static final String STATUSES = "resourceClaimStatuses";

    public static boolean anyIn(Pod pod) {
        return !pod.specFields().list("resourceClaims").isEmpty();
    }

    /** Whether the pod's spec names that claim, as opposed to a template. */
    public static boolean isNamedBy(Pod pod, Key<Unstructured> claim) {
        for (Fields entry : pod.specFields().objects("resourceClaims")) {
            if (claim.name().equals(entry.get("resourceClaimName"))) {
                return claim.namespace().equals(pod.namespace());
            }
        }
        return false;
    }

    public static List<PodClaim> of(Pod pod) {
        return anyIn(pod)
                ? pod.specFields().objects("resourceClaims").stream()
                        .map(entry -> of(pod, entry))
                        .toList()
                : List.of();
    }

    private static PodClaim of(Pod pod, Fields entry) {
        String name = entry.string("name", "");
        String templateName = entry.string("resourceClaimTemplateName");
        if (templateName == null) {
            return new PodClaim(name, null, claimIn(pod, entry), false);
        }
        Key<Unstructured> template = Kind.RESOURCE_CLAIM_TEMPLATE.key(pod.namespace(), templateName);
        for (Fields status : pod.status().other().objects(STATUSES)) {
            if (name.equals(status.get("name"))) {
                return new PodClaim(name, template, claimIn(pod, status), false);
            }
        }
        return new PodClaim(name, template, null, true);
    }

    private static @Nullable Key<Unstructured> claimIn(Pod pod, Fields fields) {
        String name = fields.string("resourceClaimName");
        return name == null ? null : Kind.RESOURCE_CLAIM.key(pod.namespace(), name);
    }

    /** The pod with a status that names the claim that was made for this entry. */
    public Pod recordIn(Pod pod, String claimName) {
        List<Fields> statuses = new ArrayList<>(pod.status().other().objects(STATUSES));
        statuses.removeIf(status -> name.equals(status.get("name")));
        statuses.add(Fields.of("name", name, "resourceClaimName", claimName));
        return pod.withStatus(pod.status().withOther(pod.status().other().with(STATUSES, statuses)));
    }
}
