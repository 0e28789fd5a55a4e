package io.towtank.plugins.devices;

import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.LocalSlices;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one scheduler or sandbox knows of devices: the slices, and the claims that hold their devices. A claim can be
 * assumed to be ahead of the view. All profiles of a scheduler share one inventory.
 */
public final class Inventory implements ClusterIndex {
    private static final int MOST_SIGNATURES = 1024;

    private final Handle handle;
    private final View<Unstructured> classes;
    private final View<Unstructured> claims;
    private final Map<String, Map<String, Slice>> localSlices = new LinkedHashMap<>();
    private final Map<String, Slice> sharedSlices = new LinkedHashMap<>();
    private final Map<String, NodePools> poolsByNode = new HashMap<>();
    private final Map<List<String>, NodePools.Revision> revisions = new HashMap<>();
    /** By signature, the supplies that were asked for since a slice or node last changed. */
    private final Map<Object, List<Supply>> supplies = new LinkedHashMap<>();

    private final Map<List<Fields>, Object> signatures = new HashMap<>();

    private final Map<Key<Unstructured>, Unstructured> assumed = new HashMap<>();
    /** The assumed claims whose allocation has not been written yet. */
    private final Set<Key<Unstructured>> inFlight = new HashSet<>();

    private final Map<Key<Unstructured>, List<DeviceId>> held = new HashMap<>();
    private final Map<DeviceId, Integer> holders = new HashMap<>();
    private final @Nullable SandboxClaims sandbox;

    private Inventory(Handle handle) {
        this.handle = handle;
        classes = handle.view(Kind.DEVICE_CLASS);
        claims = handle.view(Kind.RESOURCE_CLAIM);
        sandbox = handle.isSandbox() ? new SandboxClaims(this, handle.view(Kind.RESOURCE_CLAIM_TEMPLATE)) : null;
        handle.view(Kind.RESOURCE_SLICE).onChange(this::sliceChanged);
        claims.onChange(this::claimChanged);
    }

    /** The first call starts the watches. */
    public static Inventory of(Handle handle) {
        return handle.cluster().index(Inventory.class, cluster -> new Inventory(handle));
    }

    /** The assumed version of a claim, or else the stored one. */
    public @Nullable Unstructured claim(Key<Unstructured> key) {
        Unstructured claim = assumed.get(key);
        return claim != null ? claim : stored(key);
    }

    @Nullable
    Unstructured stored(Key<Unstructured> key) {
        return claims.get(key);
    }

    public boolean isInFlight(Unstructured claim) {
        return inFlight.contains(claim.key());
    }

    /** Takes the claim's devices, before its allocation is written. */
    public void assumeInFlight(Unstructured claim) {
        inFlight.add(claim.key());
        assume(claim);
    }

    /** Takes note of a write, until the view shows it. */
    public void written(Unstructured claim) {
        Unstructured stored = stored(claim.key());
        if (stored == null || stored.meta().version() >= claim.meta().version()) {
            forget(claim.key());
        } else {
            inFlight.remove(claim.key());
            assume(claim);
        }
    }

    void assume(Unstructured claim) {
        assumed.put(claim.key(), claim);
        recount(claim.key());
    }

    /** Goes back to the stored version. */
    public void forget(Key<Unstructured> key) {
        assumed.remove(key);
        inFlight.remove(key);
        recount(key);
    }

    private void claimChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        Key<Unstructured> key =
                Objects.requireNonNull(after != null ? after : before).key();
        Unstructured ahead = assumed.get(key);
        if (after == null
                || ahead == null
                || (!inFlight.contains(key)
                        && after.meta().version() >= ahead.meta().version())) {
            forget(key);
        }
    }

    private void recount(Key<Unstructured> key) {
        Unstructured claim = claim(key);
        List<DeviceId> now = claim == null ? List.of() : Claims.heldDevices(claim);
        List<DeviceId> before = now.isEmpty() ? held.remove(key) : held.put(key, now);
        List<DeviceId> earlier = before == null ? List.of() : before;
        if (!now.equals(earlier)) {
            now.forEach(id -> count(id, 1));
            earlier.forEach(id -> count(id, -1));
        }
    }

    private void count(DeviceId id, int change) {
        boolean wasTaken = isTaken(id);
        Counts.add(holders, id, change);
        if (wasTaken != isTaken(id)) {
            supplies.values().forEach(all -> all.forEach(supply -> supply.setTaken(id, !wasTaken)));
        }
        revisionOf(id.driver(), id.pool()).count++;
    }

    private NodePools.Revision revisionOf(String driver, String pool) {
        return revisions.computeIfAbsent(List.of(driver, pool), unseen -> new NodePools.Revision());
    }

    private void sliceChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (before != null) {
            putSlice(before.spec().string("nodeName", ""), before.name(), null);
        }
        if (after != null) {
            putSlice(after.spec().string("nodeName", ""), after.name(), new Slice(after.spec()));
        }
    }

    private void putSlice(String node, String name, @Nullable Slice slice) {
        Map<String, Slice> slices =
                node.isEmpty() ? sharedSlices : localSlices.computeIfAbsent(node, unseen -> new LinkedHashMap<>());
        slices.compute(name, (same, old) -> slice);
        supplies.clear();
        if (node.isEmpty()) {
            poolsByNode.clear();
        } else {
            poolsByNode.remove(node);
            localSlices.remove(node, Map.of());
        }
    }

    @Nullable
    Unstructured deviceClass(String name) {
        return classes.get(Kind.DEVICE_CLASS.key(name));
    }

    boolean isTaken(DeviceId id) {
        return holders.containsKey(id);
    }

    Reporter reporter() {
        return handle.context();
    }

    NodePools poolsOf(Node node) {
        NodePools known = poolsByNode.get(node.name());
        return known != null
                ? known
                : poolsByNode.computeIfAbsent(node.name(), name -> {
                    List<Slice> slices = new ArrayList<>(
                            localSlices.getOrDefault(name, Map.of()).values());
                    LocalSlices.expectedOn(node).forEach(spec -> slices.add(new Slice(spec)));
                    sharedSlices.values().stream()
                            .filter(slice -> slice.reaches(node))
                            .forEach(slices::add);
                    return new NodePools(Pool.gather(slices), pool -> revisionOf(pool.driver(), pool.name()));
                });
    }

    /** Counts the devices that some node can use, once for all pods with equal requests. */
    List<Supply> suppliesOf(Object signature, List<List<Demand>> requests) {
        return supplies.computeIfAbsent(signature, unseen -> {
            Set<Device> devices = new LinkedHashSet<>();
            handle.cluster()
                    .nodes()
                    .forEach(node -> poolsOf(node.node()).pools.forEach(pool -> devices.addAll(pool.devices())));
            return requests.stream()
                    .flatMap(List::stream)
                    .map(demand -> new Supply(demand, devices, this::isTaken))
                    .toList();
        });
    }

    /** One object for all equal lists of the specs of claims and classes, so that each node need not compare the lists. */
    Object signatureOf(List<Fields> specs) {
        if (signatures.size() > MOST_SIGNATURES) {
            signatures.clear();
            supplies.clear();
        }
        return signatures.computeIfAbsent(specs, unseen -> new Object());
    }

    @Override
    public void nodeAdded(NodeInfo node) {
        supplies.clear();
    }

    @Override
    public void nodeRemoved(NodeInfo node) {
        poolsByNode.remove(node.name());
        supplies.clear();
    }

    @Override
    public boolean countsAlike(Node before, Node after) {
        return before.labels().equals(after.labels());
    }

    @Override
    public void podAdded(Pod pod, NodeInfo node) {
        if (sandbox != null && PodClaim.anyIn(pod)) {
            sandbox.reserve(pod, node.node());
        }
    }

    @Override
    public void podRemoved(Pod pod, NodeInfo node) {
        if (sandbox != null && PodClaim.anyIn(pod)) {
            sandbox.unreserve(pod);
        }
    }
}
