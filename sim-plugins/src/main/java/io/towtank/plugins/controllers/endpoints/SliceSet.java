package io.towtank.plugins.controllers.endpoints;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The slices of one Service as they should be. A pod keeps its slice, so a change to it rewrites that slice alone. */
final class SliceSet {
    private final int capacity;
    private final List<Slice> slices = new ArrayList<>(1);
    private final Map<Key<Pod>, Slice> sliceOfPod = new HashMap<>();
    private final Map<String, Slice> sliceOfUid = new HashMap<>(2);

    /** Whether a slice with the Service's name on it may belong to another. */
    boolean mayHaveStrays = true;

    /** All endpoints of a slice have the same ports. */
    static final class Slice {
        final Map<Key<Pod>, Fields> endpoints = new LinkedHashMap<>();
        List<Fields> ports = List.of();
        boolean unwritten = true;
        /** As the API last held it, to this controller's knowledge. */
        @Nullable
        Unstructured stored;

        Fields body() {
            List<Fields> all = List.copyOf(endpoints.values());
            boolean isIpv6 = !all.isEmpty()
                    && all.get(0).strings("addresses").stream().anyMatch(address -> address.contains(":"));
            return Fields.of(
                    "apiVersion",
                    Kind.ENDPOINT_SLICE.apiVersion(),
                    "addressType",
                    isIpv6 ? "IPv6" : "IPv4",
                    "endpoints",
                    all,
                    "ports",
                    endpoints.isEmpty() ? List.of() : ports);
        }
    }

    SliceSet(int capacity) {
        this.capacity = capacity;
    }

    /** Takes over a slice that is there already, as in a dump or after a restart. */
    void adopt(Unstructured stored) {
        Slice slice = new Slice();
        store(slice, stored);
        slice.ports = stored.body().objects("ports");
        for (Fields endpoint : stored.body().objects("endpoints")) {
            Key<Pod> pod = Kind.POD.key(
                    stored.namespace(), endpoint.object("targetRef").string("name", ""));
            if (sliceOfPod.putIfAbsent(pod, slice) == null) {
                slice.endpoints.put(pod, endpoint);
            }
        }
        slices.add(slice);
    }

    void store(Slice slice, @Nullable Unstructured stored) {
        if (slice.stored != null) {
            sliceOfUid.remove(slice.stored.uid());
        }
        slice.stored = stored;
        if (stored != null) {
            sliceOfUid.put(stored.uid(), slice);
        }
    }

    @Nullable
    Slice storedAs(String uid) {
        return sliceOfUid.get(uid);
    }

    List<Slice> slices() {
        return slices;
    }

    List<Key<Pod>> pods() {
        return slices.stream()
                .flatMap(slice -> slice.endpoints.keySet().stream())
                .toList();
    }

    void put(Key<Pod> pod, Fields endpoint, List<Fields> ports) {
        Slice slice = sliceOfPod.get(pod);
        if (slice == null || !slice.ports.equals(ports)) {
            remove(pod);
            slice = withRoom(ports);
            sliceOfPod.put(pod, slice);
        }
        slice.unwritten |= !endpoint.equals(slice.endpoints.put(pod, endpoint));
    }

    void remove(Key<Pod> pod) {
        Slice slice = sliceOfPod.remove(pod);
        if (slice != null) {
            slice.endpoints.remove(pod);
            slice.unwritten = true;
        }
    }

    /** Gives up the empty slices, but for one: a Service without endpoints has a placeholder. */
    List<Slice> dropEmpty() {
        if (slices.isEmpty()) {
            slices.add(new Slice());
        }
        List<Slice> dropped = new ArrayList<>(0);
        for (int i = slices.size() - 1; i >= 0 && slices.size() > 1; i--) {
            if (slices.get(i).endpoints.isEmpty()) {
                dropped.add(slices.remove(i));
            }
        }
        return dropped;
    }

    private Slice withRoom(List<Fields> ports) {
        // The newest slice is the likeliest to have room.
        for (int i = slices.size() - 1; i >= 0; i--) {
            Slice slice = slices.get(i);
            if (slice.endpoints.isEmpty() || (slice.endpoints.size() < capacity && slice.ports.equals(ports))) {
                slice.ports = ports;
                return slice;
            }
        }
        Slice slice = new Slice();
        slice.ports = ports;
        slices.add(slice);
        return slice;
    }
}
