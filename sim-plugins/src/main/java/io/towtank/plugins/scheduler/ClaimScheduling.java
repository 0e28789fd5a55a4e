package io.towtank.plugins.scheduler;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Completion;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeFilter;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import io.towtank.plugins.devices.AllocationException;
import io.towtank.plugins.devices.Allocator;
import io.towtank.plugins.devices.Claims;
import io.towtank.plugins.devices.Inventory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What {@link DynamicResources} does for the pods that have claims. */
final class ClaimScheduling {
    private static final Rejection NO_DEVICES = Rejection.unresolvable("cannot allocate all claims");
    private static final Rejection ELSEWHERE = Rejection.unresolvable("resourceclaim not available on the node");

    private final Handle handle;
    private final Inventory inventory;
    /** The claims of each pod between Reserve and the end of PreBind, as they are to be written. */
    private final Map<Key<Pod>, List<Unstructured>> reserved = new HashMap<>();
    /** The filter of the current attempt; null if the pod was refused before the filters. */
    private @Nullable ClaimFilter filter;

    /** A pod's claims, or upstream's text for why they cannot be used yet. */
    private record Resolved(
            List<Unstructured> claims, @Nullable String problem) {}

    private final class ClaimFilter implements NodeFilter {
        final List<Unstructured> allocated;
        final Allocator allocator;
        final Set<Unstructured> inTheWay = new LinkedHashSet<>();
        boolean lackedDevices;

        ClaimFilter(Pod pod, List<Unstructured> claims) {
            allocated = claims.stream().filter(Claims::isAllocated).toList();
            allocator = new Allocator(
                    inventory,
                    pod,
                    claims.stream().filter(claim -> !Claims.isAllocated(claim)).toList());
        }

        @Override
        public @Nullable Rejection check(NodeInfo node) {
            try {
                if (!allocator.fits(node.node())) {
                    lackedDevices = true;
                    return NO_DEVICES;
                }
            } catch (AllocationException failure) {
                return failure.isTimeout() ? Rejection.unresolvable(failure.text()) : Rejection.error(failure.text());
            }
            Rejection rejection = null;
            for (Unstructured claim : allocated) {
                if (!Claims.reaches(claim, node.node())) {
                    inTheWay.add(claim);
                    rejection = ELSEWHERE;
                }
            }
            return rejection;
        }
    }

    ClaimScheduling(Handle handle) {
        this.handle = handle;
        this.inventory = Inventory.of(handle);
        handle.view(Kind.RESOURCE_CLAIM).onChange(this::wakeOwner);
        // Once a pod is bound, nothing is left to undo.
        handle.view(Kind.POD).onChange((before, after) -> {
            if (after != null && after.isBound()) {
                reserved.remove(after.key());
            }
        });
    }

    /** A hint cannot tell replicas apart, so the owner of a new generated claim is woken by name. */
    private void wakeOwner(@Nullable Unstructured before, @Nullable Unstructured after) {
        Key<Pod> key = before == null && after != null ? Claims.ownerOf(after) : null;
        Pod owner = key == null ? null : handle.view(Kind.POD).get(key);
        if (owner != null && PodClaim.of(owner).stream().noneMatch(PodClaim::isPending)) {
            handle.activate(owner);
        }
    }

    void hints(Hints hints) {
        hints.on(
                Kind.NODE,
                (before, after) -> Hints.bringsNewLabels(before, after)
                                || (before != null
                                        && after != null
                                        && !before.taints().equals(after.taints()))
                        ? Hints.ALL
                        : Hints.NONE);
        hints.on(Kind.DEVICE_CLASS, (before, after) -> after == null ? Hints.NONE : Hints.ALL);
        hints.on(Kind.RESOURCE_SLICE, (before, after) -> after == null ? Hints.NONE : Hints.ALL);
        hints.on(Kind.RESOURCE_CLAIM, this::helpedByClaim);
        // A pod that was only assumed has given back the devices that it had reserved.
        hints.on(
                Kind.POD,
                (before, after) -> before != null
                                && after == null
                                && PodClaim.anyIn(before)
                                && !before.status().conditions().isTrue(Condition.POD_SCHEDULED)
                        ? Hints.ALL
                        : Hints.NONE);
        hints.onOwnChange((before, after) -> !PodClaim.of(before).equals(PodClaim.of(after)));
    }

    private Predicate<Pod> helpedByClaim(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (before != null && Claims.isAllocated(before)) {
            // The controller's last write frees a deleted claim and removes it at once.
            if (after == null ? before.meta().finalizers().contains(Claims.FINALIZER) : !Claims.isAllocated(after)) {
                return Hints.ALL;
            }
        }
        if (after == null || (before != null && before.status().equals(after.status()))) {
            return Hints.NONE;
        }

        return pod -> PodClaim.isNamedBy(pod, after.key());
    }

    boolean admits(Pod pod) {
        String problem = resolve(pod).problem();
        if (problem != null) {
            handle.context().note(pod.key(), () -> "is not tried: " + problem);
        }
        return problem == null;
    }

    private Resolved resolve(Pod pod) {
        List<Unstructured> claims = new ArrayList<>();
        for (PodClaim entry : PodClaim.of(pod)) {
            Key<Unstructured> key = entry.claim();
            if (entry.isPending()) {
                return new Resolved(List.of(), "its ResourceClaim for " + entry.name() + " is not created yet");
            } else if (key == null) {
                continue;
            }
            Unstructured claim = inventory.claim(key);
            if (claim == null) {
                return new Resolved(
                        List.of(), "could not find ResourceClaim \"" + key.namespace() + "/" + key.name() + "\"");
            } else if (claim.isTerminating()) {
                return new Resolved(List.of(), "resourceclaim \"" + key.name() + "\" is being deleted");
            } else if (entry.template() != null && !Claims.isOwnedBy(claim, pod)) {
                return new Resolved(
                        List.of(),
                        "ResourceClaim " + key + " was not created for pod " + pod.key() + " (pod is not owner)");
            } else if (!claims.contains(claim)) {
                claims.add(claim);
            }
        }
        return new Resolved(claims, null);
    }

    Filtering prepareFilter(Pod pod) {
        filter = null;
        Resolved resolved = resolve(pod);
        if (resolved.problem() != null) {
            return Filtering.refuse(resolved.problem());
        }
        for (Unstructured claim : resolved.claims()) {
            if (inventory.isInFlight(claim)) {
                return Filtering.refuse("resource claim " + claim.namespace() + "/" + claim.name()
                        + " is in the process of being allocated");
            }
        }
        ClaimFilter prepared = new ClaimFilter(pod, resolved.claims());
        String missingClass = prepared.allocator.missingClass();
        if (missingClass != null) {
            return Filtering.refuse(missingClass);
        }
        filter = prepared;
        return Filtering.by(prepared);
    }

    /** Frees one allocated claim that kept the pod off a node and that no other pod uses. Returns upstream's message. */
    @Nullable
    String postFilter(FailedAttempt attempt) {
        if (filter == null) {
            return null;
        }
        Pod pod = attempt.pod();
        for (Unstructured claim : filter.inTheWay) {
            if (Claims.consumers(Claims.withoutConsumer(claim, pod)).isEmpty()) {
                handle.api().update(Claims.deallocated(claim));
                return "deallocation of ResourceClaim completed";
            }
        }
        if (filter.lackedDevices) {
            attempt.explain(filter.allocator.describeSupply());
        }
        filter.inTheWay.forEach(claim -> attempt.explain("its claim " + claim.name()
                + " is in use, and ties it to the nodes that reach " + Claims.heldDevices(claim)));
        return "still not schedulable";
    }

    @Nullable
    Rejection reserve(Pod pod, NodeInfo node) {
        ClaimFilter prepared = new ClaimFilter(pod, resolve(pod).claims());
        // A profile may run this plugin without its filter.
        Rejection rejection = prepared.check(node);
        if (rejection == null) {
            List<Unstructured> claims = new ArrayList<>(prepared.allocator.allocate(node.node()));
            claims.forEach(inventory::assumeInFlight);
            claims.addAll(prepared.allocated);
            reserved.put(pod.key(), claims);
        }
        return rejection;
    }

    void unreserve(Pod pod) {
        List<Unstructured> claims = reserved.remove(pod.key());
        for (Unstructured claim : claims == null ? List.<Unstructured>of() : claims) {
            Unstructured known = inventory.claim(claim.key());
            if (inventory.isInFlight(claim)) {
                inventory.forget(claim.key());
            } else if (known != null && Claims.isReservedFor(known, pod)) {
                handle.api().patch(claim, current -> Claims.withoutConsumer(current, pod));
            }
        }
    }

    void preBind(Pod pod, Completion done) {
        write(pod, reserved.getOrDefault(pod.key(), List.of()), done);
    }

    /** Writes one claim after the other. */
    private void write(Pod pod, List<Unstructured> claims, Completion done) {
        if (claims.isEmpty()) {
            done.succeed();
            return;
        }
        Unstructured claim = claims.get(0);
        boolean allocates = inventory.isInFlight(claim);
        if (!allocates && Claims.isReservedFor(claim, pod)) {
            write(pod, claims.subList(1, claims.size()), done);
            return;
        }
        Fields allocation = claim.status().object("allocation");
        handle.api()
                .patch(
                        claim,
                        current -> isUsable(current, allocates, allocation)
                                ? Claims.reservedFor(allocates ? Claims.allocated(current, allocation) : current, pod)
                                : current)
                .then(reply -> {
                    if (reply.isOk() && Claims.isReservedFor(reply.value(), pod)) {
                        inventory.written(reply.value());
                        write(pod, claims.subList(1, claims.size()), done);
                    } else {
                        done.fail(
                                reply.isOk()
                                        ? "claim " + claim.key()
                                                + " was deleted, freed or allocated elsewhere in the meantime"
                                        : "add reservation to claim " + claim.key() + ": "
                                                + reply.refusal().getMessage());
                    }
                });
    }

    private static boolean isUsable(Unstructured current, boolean allocates, Fields allocation) {
        return !current.isTerminating()
                && (allocates
                        ? !Claims.isAllocated(current)
                        : allocation.equals(current.status().get("allocation")));
    }
}
