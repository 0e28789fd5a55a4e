package io.towtank.core.scheduler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A node as the scheduler sees it: with the pods that are bound to it, or about to be, and the sum of their requests. */
public final class NodeInfo {
    private static final Pod[] NO_PODS = {};

    private final String name;
    private int index = -1;
    private long version;
    private long nodeVersion;
    private @Nullable Node node;
    private Resources allocatable = Resources.NONE;

    // Filters and scores read these for hundreds of nodes a pod, so they lie in this one object.
    private long allocatableCpu;
    private long allocatableMemory;
    private long allocatablePods;
    private long requestedCpu;
    private long requestedMemory;
    private long requestedStorage;
    private @Nullable Map<String, Long> requestedOthers;
    private Pod[] pods = NO_PODS;
    private int podCount;
    private List<Pod> nominated = List.of();
    private boolean hasNominated;

    NodeInfo(String name) {
        this.name = name;
    }

    public String name() {
        return name;
    }

    /**
     * The version that the scheduler has seen last.
     *
     * @throws IllegalStateException if the node is gone
     */
    public Node node() {
        if (node == null) {
            throw new IllegalStateException("the node " + name + " is gone");
        }
        return node;
    }

    public Labels labels() {
        return node().labels();
    }

    /** A small number for keeping things in arrays. It is given to another node once this one is gone. */
    public int index() {
        return index;
    }

    /** A positive number that changes with the node, its pods and its nominated pods, and that no other node has had. */
    public long version() {
        return version;
    }

    /** As {@link #version()}, but it changes only with the {@link #node()} itself, and not with its {@code volumesInUse}. */
    public long nodeVersion() {
        return nodeVersion;
    }

    /** Its pods that have not finished, as a live list that cannot be changed. */
    public List<Pod> pods() {
        return new AbstractList<>() {
            @Override
            public Pod get(int position) {
                return pods[Objects.checkIndex(position, podCount)];
            }

            @Override
            public int size() {
                return podCount;
            }
        };
    }

    public int podCount() {
        return podCount;
    }

    public List<Pod> nominatedPods() {
        return nominated;
    }

    /** In millicores. */
    public long allocatableCpu() {
        return allocatableCpu;
    }

    /** In bytes. */
    public long allocatableMemory() {
        return allocatableMemory;
    }

    public long allocatablePods() {
        return allocatablePods;
    }

    /** Millicores of CPU, and whole units of all else; 0 for a resource that the node lacks. */
    public long allocatable(String resource) {
        return allocatable.get(resource);
    }

    /** In millicores. */
    public long requestedCpu() {
        return requestedCpu;
    }

    /** In bytes. */
    public long requestedMemory() {
        return requestedMemory;
    }

    /** The sum over its {@link #pods()}, in the units of {@link #allocatable}. */
    public long requested(String resource) {
        return switch (resource) {
            case Resources.CPU -> requestedCpu;
            case Resources.MEMORY -> requestedMemory;
            case Resources.EPHEMERAL_STORAGE -> requestedStorage;
            case Resources.PODS -> podCount;
            default -> requestedOthers == null ? 0 : requestedOthers.getOrDefault(resource, 0L);
        };
    }

    @Override
    public String toString() {
        return name;
    }

    /** False for a node that pods refer to but that the scheduler has not seen, or that was deleted. */
    boolean exists() {
        return node != null;
    }

    boolean hasNominated() {
        return hasNominated;
    }

    void setNode(@Nullable Node value, int newIndex, long newVersion) {
        node = value;
        index = newIndex;
        version = newVersion;
        nodeVersion = newVersion;
        allocatable = value == null ? Resources.NONE : value.allocatable();
        allocatableCpu = allocatable.cpu();
        allocatableMemory = allocatable.memory();
        allocatablePods = allocatable.pods();
    }

    void setVersion(long value) {
        version = value;
    }

    void setNominated(List<Pod> value) {
        nominated = List.copyOf(value);
        hasNominated = !value.isEmpty();
    }

    void add(Pod pod) {
        if (podCount == pods.length) {
            pods = Arrays.copyOf(pods, Math.max(4, podCount * 2));
        }
        pods[podCount++] = pod;
        account(pod.spec().requests(), 1);
    }

    void remove(Pod pod) {
        int position = positionOf(pod);
        System.arraycopy(pods, position + 1, pods, position, --podCount - position);
        Arrays.fill(pods, podCount, podCount + 1, null);
        account(pod.spec().requests(), -1);
    }

    /** Swaps a pod for a version with the same requests. */
    void replace(Pod old, Pod pod) {
        pods[positionOf(old)] = pod;
    }

    Pod[] copyOfPods() {
        return Arrays.copyOf(pods, podCount);
    }

    /** Puts the same pods into that order. */
    void reorder(Pod[] order) {
        System.arraycopy(order, 0, pods, 0, podCount);
    }

    @SuppressWarnings("ReferenceEquality") // It must be that very version, and comparing pods is slow.
    private int positionOf(Pod pod) {
        for (int i = podCount - 1; i >= 0; i--) {
            if (pods[i] == pod) {
                return i;
            }
        }
        throw new IllegalArgumentException(pod + " is not on the node " + name);
    }

    private void account(Resources requests, int sign) {
        requestedCpu += sign * requests.cpu();
        requestedMemory += sign * requests.memory();
        requestedStorage += sign * requests.ephemeralStorage();
        List<String> others = requests.otherNames();
        for (int i = 0; i < others.size(); i++) {
            if (requestedOthers == null) {
                requestedOthers = new HashMap<>(4);
            }
            requestedOthers.merge(others.get(i), sign * requests.get(others.get(i)), Long::sum);
        }
    }
}
