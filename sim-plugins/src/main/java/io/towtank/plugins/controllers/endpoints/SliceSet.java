package io.towtank.plugins.controllers.endpoints;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The slices of one Service as they should be. A pod keeps its slice, so a change to it rewrites that slice alone. */
final class SliceSet {
    private final int capacity;
    private final List<Slice> slices = new ArrayList<>(1);
    private final Map<Key<Pod>, Member> members = new HashMap<>();
    private final Map<String, Slice> sliceOfUid = new HashMap<>(2);

    /** Whether a slice with the Service's name on it may belong to another. */
    boolean mayHaveStrays = true;

    /** A pod's place in a slice. It is found there by identity, which reads none of the other members. */
    private static final class Member {
        final Key<Pod> pod;
        final Slice slice;

        Member(Key<Pod> pod, Slice slice) {
            this.pod = pod;
            this.slice = slice;
        }
    }

    /** All endpoints of a slice have the same ports. */
    static final class Slice {
        // Each member has the endpoint at its index.
        private final List<Member> members = new ArrayList<>();
        private final List<Fields> endpoints = new ArrayList<>();

        List<Fields> ports = List.of();
        boolean unwritten = true;
        /** As the API last held it, to this controller's knowledge. */
        @Nullable
        Unstructured stored;

        Fields body() {
            boolean isIpv6 = false;
            for (String address :
                    endpoints.isEmpty() ? List.<String>of() : endpoints.get(0).strings("addresses")) {
                isIpv6 |= address.contains(":");
            }
            return Fields.of(
                    "apiVersion",
                    Kind.ENDPOINT_SLICE.apiVersion(),
                    "addressType",
                    isIpv6 ? "IPv6" : "IPv4",
                    "endpoints",
                    endpoints,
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
            if (!members.containsKey(pod)) {
                add(pod, endpoint, slice);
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
                .flatMap(slice -> slice.members.stream())
                .map(member -> member.pod)
                .toList();
    }

    void put(Key<Pod> pod, Fields endpoint, List<Fields> ports) {
        Member member = members.get(pod);
        if (member == null || !member.slice.ports.equals(ports)) {
            remove(pod);
            add(pod, endpoint, withRoom(ports));
        } else {
            Slice slice = member.slice;
            slice.unwritten |= !endpoint.equals(slice.endpoints.set(slice.members.indexOf(member), endpoint));
        }
    }

    private void add(Key<Pod> pod, Fields endpoint, Slice slice) {
        Member member = new Member(pod, slice);
        members.put(pod, member);
        slice.members.add(member);
        slice.endpoints.add(endpoint);
        slice.unwritten = true;
    }

    void remove(Key<Pod> pod) {
        Member member = members.remove(pod);
        if (member != null) {
            int index = member.slice.members.indexOf(member);
            member.slice.members.remove(index);
            member.slice.endpoints.remove(index);
            member.slice.unwritten = true;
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
