package io.towtank.plugins.devices;

import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.devices.cel.DeviceSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds devices for the unallocated claims of one pod, on any node that it is asked about. */
public final class Allocator {
    private static final Gap FUNCTION =
            new Gap("device-selector", "A device selector that a cluster has accepted does not compile here.");
    private static final Gap LONG_SEARCH = new Gap(
            "device-search", "The search for a pod's devices is given up, as a real scheduler may do after 10 s.");

    private final Inventory inventory;
    private final Pod pod;
    private final List<Unstructured> claims;
    private final List<List<Demand>> requests = new ArrayList<>();
    /** The specs of the claims and their classes, which are equal for the replicas of one template. */
    private final Object signature;

    private @Nullable String missingClass;

    public Allocator(Inventory inventory, Pod pod, List<Unstructured> claims) {
        this.inventory = inventory;
        this.pod = pod;
        this.claims = claims;
        List<Fields> specs = new ArrayList<>();
        for (Unstructured claim : claims) {
            specs.add(claim.spec());
            for (List<DeviceRequest> choices : DeviceRequest.in(claim.spec())) {
                List<Demand> demands = new ArrayList<>();
                for (DeviceRequest choice : choices) {
                    Unstructured deviceClass = inventory.deviceClass(choice.className());
                    if (deviceClass != null) {
                        demands.add(new Demand(claim, choice, deviceClass));
                        specs.add(deviceClass.spec());
                    } else if (missingClass == null) {
                        missingClass =
                                "request " + choice.name() + ": device class " + choice.className() + " does not exist";
                    }
                }
                requests.add(demands);
            }
        }
        signature = inventory.signatureOf(specs);
    }

    /** Upstream's refusal if a class does not exist. Nothing can be allocated then. */
    public @Nullable String missingClass() {
        return missingClass;
    }

    /** Whether the node can serve all the claims. Throws {@link AllocationException}. */
    public boolean fits(Node node) {
        return missingClass == null && inventory.poolsOf(node).fits(signature, () -> search(node) != null);
    }

    /** The claims with their allocations; empty if the node cannot serve them all. Throws {@link AllocationException}. */
    public List<Unstructured> allocate(Node node) {
        List<Grant> grants = search(node);
        return grants == null
                ? List.of()
                : claims.stream().map(claim -> allocated(claim, grants)).toList();
    }

    private static Unstructured allocated(Unstructured claim, List<Grant> grants) {
        List<Grant> own = grants.stream()
                .filter(grant -> grant.demand().claim().key().equals(claim.key()))
                .toList();
        return Claims.allocated(claim, Grant.allocation(claim, own));
    }

    private @Nullable List<Grant> search(Node node) {
        try {
            return missingClass != null
                    ? null
                    : new Search(requests, inventory.poolsOf(node).pools, inventory::isTaken).run();
        } catch (AllocationException failure) {
            reportGaps(failure);
            throw failure;
        }
    }

    private void reportGaps(AllocationException failure) {
        Reporter reporter = inventory.reporter();
        if (failure.isTimeout()) {
            reporter.report(LONG_SEARCH.about(
                    pod.key(),
                    "the search for its devices is given up; a real scheduler may search on, and find some"));
        }
        requests.stream()
                .flatMap(List::stream)
                .flatMap(Demand::unsupportedSelectors)
                .forEach(selector -> reporter.report(FUNCTION.about(
                        pod.key(),
                        "it stays Pending, as a device selector cannot be evaluated here: "
                                + DeviceSelector.of(selector).problem())));
    }

    /** Says for each request how many devices in the cluster match it, and how many of those are free. */
    public String describeSupply() {
        return inventory.suppliesOf(signature, requests).stream()
                .map(Supply::describe)
                .collect(Collectors.joining("; "));
    }
}
