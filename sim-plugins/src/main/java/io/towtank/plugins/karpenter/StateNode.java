package io.towtank.plugins.karpenter;

import io.towtank.core.model.Fields;
import io.towtank.core.model.HostPort;
import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Karpenter knows of one machine: its NodeClaim, its Node and its pods. Any of the three may be missing. */
final class StateNode {
    private static final List<Taint> EPHEMERAL_TAINTS = List.of(
            Taint.of(Taint.NOT_READY, Taint.Effect.NO_SCHEDULE),
            Taint.of(Taint.NOT_READY, Taint.Effect.NO_EXECUTE),
            Taint.of(Taint.UNREACHABLE, Taint.Effect.NO_SCHEDULE),
            Taint.of("node.cloudprovider.kubernetes.io/uninitialized", Taint.Effect.NO_SCHEDULE),
            KarpenterApi.UNREGISTERED);

    /** What follows from the node's pods. */
    record Load(Resources requests, Resources daemonRequests, List<HostPort> ports, List<Pod> reschedulable) {}

    final String name;
    /** Whether a command is taking it away. */
    boolean inCommand;

    long nominatedUntil = Times.NEVER;
    /** The journal entry that last made it worth disrupting: a pod's leaving, or its drift. */
    long cause;
    /** The last reason that was noted for its staying. */
    String staysBecause = "";
    /** Its place in the current {@link Snapshot}, or -1 if it takes no pods. */
    int index = -1;

    private final Map<Key<Pod>, Pod> pods = new LinkedHashMap<>();
    private @Nullable Node node;
    private @Nullable NodeClaim claim;
    private @Nullable Load load;
    private Labels labels = Labels.NONE;
    private List<Taint> taints = List.of();
    private Resources capacity = Resources.NONE;
    private Resources allocatable = Resources.NONE;
    private boolean initialized;
    private boolean launched;
    private @Nullable Resources room;
    private @Nullable DaemonSets roomKeptFor;

    StateNode(String name) {
        this.name = name;
    }

    /** Until the node is initialized, its claim stands in for what it does not report yet. */
    void set(@Nullable Node newNode, @Nullable NodeClaim newClaim) {
        staysBecause = Objects.equals(node, newNode) ? staysBecause : "";
        node = newNode;
        claim = newClaim;
        room = null;
        launched = newClaim != null && newClaim.is(NodeClaim.LAUNCHED);
        initialized = newNode != null && (newClaim == null || newNode.labels().has(KarpenterApi.INITIALIZED_LABEL));
        capacity = newNode == null ? Resources.NONE : newNode.capacity();
        allocatable = newNode == null ? Resources.NONE : newNode.allocatable();
        if (newNode != null && (initialized || isRegistered())) {
            labels = newNode.labels();
            taints = newNode.taints();
        } else if (newClaim != null) {
            labels = newClaim.object().labels();
            taints = newClaim.spec().taints();
        }
        if (!labels.has(Labels.HOSTNAME)) {
            labels = labels.with(Labels.HOSTNAME, name);
        }
        if (!initialized && newClaim != null) {
            taints = taints.stream().filter(taint -> !isTransient(taint)).toList();
            capacity = completed(capacity, newClaim.object().status().object("capacity"));
            allocatable = completed(allocatable, newClaim.object().status().object("allocatable"));
        }
    }

    private static Resources completed(Resources reported, Fields expected) {
        Resources all = Resources.of(expected);
        for (String resource : reported.names()) {
            all = all.with(resource, reported.get(resource));
        }
        return all;
    }

    /** Whether that taint is expected to go before the node is initialized. */
    boolean isTransient(Taint taint) {
        return EPHEMERAL_TAINTS.stream().anyMatch(taint::isLike)
                || (claim != null && claim.spec().startupTaints().stream().anyMatch(taint::isLike));
    }

    void put(Pod pod) {
        pods.put(pod.key(), pod);
    }

    void remove(Pod pod) {
        pods.remove(pod.key());
    }

    void podsChanged() {
        load = null;
        room = null;
    }

    Collection<Pod> pods() {
        return pods.values();
    }

    Load load() {
        if (load == null) {
            Resources requests = Resources.NONE;
            Resources daemons = Resources.NONE;
            List<HostPort> ports = new ArrayList<>(0);
            for (Pod pod : pods.values()) {
                requests = requests.plus(pod.spec().requests());
                daemons = Pods.isDaemon(pod) ? daemons.plus(pod.spec().requests()) : daemons;
                ports.addAll(pod.spec().hostPorts());
            }
            load = new Load(
                    requests,
                    daemons,
                    ports,
                    pods.values().stream().filter(Pods::isReschedulable).toList());
        }
        return load;
    }

    /** What is free, less what the DaemonSet pods that are yet to come will take. */
    Resources room(DaemonSets daemonSets) {
        if (room == null || !daemonSets.equals(roomKeptFor)) {
            Resources toCome =
                    daemonSets.requestsOn(this).minus(load().daemonRequests()).max(Resources.NONE);
            room = allocatable.minus(load().requests()).minus(toCome);
            roomKeptFor = daemonSets;
        }
        return room;
    }

    @Nullable
    Node node() {
        return node;
    }

    @Nullable
    NodeClaim claim() {
        return claim;
    }

    Labels labels() {
        return labels;
    }

    String hostname() {
        return Objects.requireNonNullElse(labels.get(Labels.HOSTNAME), name);
    }

    String poolName() {
        return Objects.requireNonNullElse(labels.get(KarpenterApi.POOL_LABEL), "");
    }

    List<Taint> taints() {
        return taints;
    }

    Resources capacity() {
        return capacity;
    }

    boolean isRegistered() {
        return node != null && node.labels().has(KarpenterApi.REGISTERED_LABEL);
    }

    /** A node without a claim always counts as initialized. */
    boolean isInitialized() {
        return initialized;
    }

    boolean isDeleting() {
        return inCommand || (claim != null ? claim.object().isTerminating() : node != null && node.isTerminating());
    }

    boolean takesPods() {
        return (node != null || launched) && !isDeleting();
    }

    boolean isForgotten() {
        return node == null && claim == null && pods.isEmpty();
    }

    /** As in {@code nodeclaim/C, node/N}. */
    String describe() {
        if (claim == null) {
            return "node/" + name;
        }
        return "nodeclaim/" + claim.name() + (node == null ? "" : ", node/" + name);
    }
}
