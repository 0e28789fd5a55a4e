package io.towtank.plugins.devices;

import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the scheduler and the claim controller in a sandbox: a pod takes devices when it is put on a node, and
 * gives them back when it is taken off. The scheduler's own inventory has none, as preemption frees no device.
 */
final class SandboxClaims {
    private final Inventory inventory;
    private final View<Unstructured> templates;

    SandboxClaims(Inventory inventory, View<Unstructured> templates) {
        this.inventory = inventory;
        this.templates = templates;
    }

    void reserve(Pod pod, Node node) {
        List<Unstructured> unallocated = new ArrayList<>();
        for (Unstructured claim : claimsOf(pod)) {
            Unstructured stored = inventory.stored(claim.key());
            if (Claims.isAllocated(claim)) {
                assume(Claims.reservedFor(claim, pod));
            } else if (stored != null && Claims.isReservedFor(stored, pod) && Claims.reaches(stored, node)) {
                assume(Claims.reservedFor(Claims.withConsumers(stored, List.of()), pod));
            } else {
                unallocated.add(claim);
            }
        }
        try {
            new Allocator(inventory, pod, unallocated)
                    .allocate(node)
                    .forEach(claim -> assume(Claims.reservedFor(claim, pod)));
        } catch (AllocationException failure) {
            // A sandbox takes a pod whether it fits or not. This one holds no new device.
        }
    }

    void unreserve(Pod pod) {
        for (Unstructured claim : claimsOf(pod)) {
            if (Claims.isReservedFor(claim, pod)) {
                Unstructured left = Claims.withoutConsumer(claim, pod);
                assume(Claims.consumers(left).isEmpty() ? Claims.deallocated(left) : left);
            }
        }
    }

    private void assume(Unstructured claim) {
        Unstructured stored = inventory.stored(claim.key());
        if (stored == null ? !Claims.isAllocated(claim) : stored.status().equals(claim.status())) {
            inventory.forget(claim.key());
        } else {
            inventory.assume(claim);
        }
    }

    private List<Unstructured> claimsOf(Pod pod) {
        return PodClaim.of(pod).stream()
                .map(entry -> claimOf(pod, entry))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** A pod that only the sandbox has, such as a DaemonSet's on a template node, gets claims of its own. */
    private @Nullable Unstructured claimOf(Pod pod, PodClaim entry) {
        Unstructured claim = entry.claim() == null ? null : inventory.claim(entry.claim());
        if (entry.template() == null
                || (claim == null ? !entry.isPending() : pod.key().equals(Claims.ownerOf(claim)))) {
            return claim;
        }
        Key<Unstructured> key = Kind.RESOURCE_CLAIM.key(pod.namespace(), pod.name() + ":" + entry.name());
        Unstructured template = templates.get(entry.template());
        if (template == null || inventory.claim(key) != null) {
            return inventory.claim(key);
        }
        Unstructured made = Claims.fromTemplate(template, pod, entry.name());
        return made.withMeta(made.meta().withName(key.namespace(), key.name()));
    }
}
