package io.towtank.scenarios.report;

import io.towtank.core.availability.Availability;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.plugins.devices.Devices;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The nodes, pods and gauges of a run through time, in bounded memory. Times are nanoseconds since time 0. */
final class History {
    private static final int MAX_REMOVED_PODS = 200_000;
    private static final int CLUSTER_POINTS = 8192;
    /** The limit on the points of one gauge, over all nodes. */
    private static final int NODE_POINTS = 400_000;

    private static final int MIN_POINTS = 48;

    final NodeHistory cluster = new NodeHistory("", -1);

    /** The warnings about the usage that was sampled. */
    final Set<String> usageWarnings = new LinkedHashSet<>();

    private final Map<String, NodeHistory> nodeHistories = new LinkedHashMap<>();
    private final Map<Key<Pod>, PodHistory> present = new LinkedHashMap<>();
    private final Deque<PodHistory> removed = new ArrayDeque<>();
    private final Availability availability;
    private long forgotten;

    History(Availability availability) {
        this.availability = availability;
    }

    Collection<NodeHistory> nodeHistories() {
        return nodeHistories.values();
    }

    NodeHistory nodeHistory(String node) {
        NodeHistory nodeHistory = nodeHistories.get(node);
        if (nodeHistory == null) {
            nodeHistory = new NodeHistory(node, nodeHistories.size());
            nodeHistories.put(node, nodeHistory);
        }
        return nodeHistory;
    }

    /** The history of that node, or of the node that that pod is on. */
    @Nullable
    NodeHistory nodeHistoryOf(Key<?> key) {
        if (key.kind().equals(Kind.NODE)) {
            return nodeHistories.get(key.name());
        }
        PodHistory podHistory = present.get(key);
        return podHistory == null ? null : podHistory.nodeHistory;
    }

    /** Oldest first. */
    List<PodHistory> podHistories() {
        List<PodHistory> all = new ArrayList<>(removed);
        all.addAll(present.values());
        all.sort(Comparator.comparingLong(podHistory -> podHistory.createdAt));
        return all;
    }

    /** How many of the pods that were removed first are no longer kept. */
    long forgotten() {
        return forgotten;
    }

    void apply(Change change, long time) {
        if (change.object() instanceof Node node) {
            update(node.name(), change.removed() ? null : node, time);
        } else if (change.object() instanceof Pod pod) {
            if (change.before() instanceof Pod before) {
                count(before, -1, time);
            }
            if (change.removed()) {
                remove(pod, change.id(), time);
            } else {
                update(pod, time);
            }
        } else if (change.object().kind().equals(Kind.RESOURCE_SLICE)
                || change.object().kind().equals(Kind.RESOURCE_CLAIM)) {
            countDevices(change.before(), -1, time);
            countDevices(change.after(), 1, time);
        }
    }

    /** Counts the devices of a slice or a claim by driver, for the whole cluster alone. */
    void countDevices(@Nullable ApiObject object, int sign, long time) {
        if (object != null) {
            boolean published = object.kind().equals(Kind.RESOURCE_SLICE);
            Devices.in(object)
                    .forEach(id -> add(
                            null,
                            published ? Gauge.allocatable(id.driver()) : Gauge.requested(id.driver()),
                            time,
                            sign));
        }
    }

    void update(String name, @Nullable Node node, long time) {
        NodeHistory nodeHistory = nodeHistory(name);
        Resources earlier = allocatableIfReady(nodeHistory.node);
        nodeHistory.update(node, time, nodeLimit());
        Resources allocatable = allocatableIfReady(node);
        set(nodeHistory, Gauge.NODES, time, node == null ? 0 : 1);
        set(nodeHistory, Gauge.NODES_READY, time, node != null && node.isReady() ? 1 : 0);
        set(nodeHistory, Gauge.CPU_ALLOCATABLE, time, allocatable.cpu());
        set(nodeHistory, Gauge.MEMORY_ALLOCATABLE, time, allocatable.memory());
        addExtended(nodeHistory, Gauge::allocatable, time, allocatable.minus(earlier), 1);
    }

    private static Resources allocatableIfReady(@Nullable Node node) {
        return node == null || !node.isReady() ? Resources.NONE : node.allocatable();
    }

    void update(Pod pod, long time) {
        PodHistory podHistory = present.computeIfAbsent(pod.key(), key -> new PodHistory(pod, time));
        if (podHistory.nodeHistory == null && pod.isBound()) {
            podHistory.nodeHistory = nodeHistory(pod.nodeName());
            podHistory.boundAt = time;
        }
        if (podHistory.nodeHistory != null) {
            podHistory.nodeHistory.pods.put(pod.key(), pod);
        }
        setServing(podHistory, availability.serves(pod), time);
        podHistory.update(pod, time);
        count(pod, 1, time);
    }

    /** A machine that dies or returns changes what its pods serve, though the pods stay as they are. */
    void reviewPods(NodeHistory nodeHistory, long time) {
        nodeHistory.pods.forEach((key, pod) -> {
            PodHistory podHistory = present.get(key);
            if (podHistory != null && podHistory.serves != availability.serves(pod)) {
                setServing(podHistory, !podHistory.serves, time);
                podHistory.update(pod, time);
            }
        });
    }

    private void setServing(PodHistory podHistory, boolean serves, long time) {
        add(podHistory.nodeHistory, Gauge.PODS_READY, time, Boolean.compare(serves, podHistory.serves));
        podHistory.serves = serves;
    }

    private void remove(Pod pod, long entry, long time) {
        PodHistory podHistory = present.remove(pod.key());
        if (podHistory != null) {
            if (podHistory.nodeHistory != null) {
                podHistory.nodeHistory.pods.remove(pod.key());
            }
            setServing(podHistory, false, time);
            podHistory.update(null, time);
            podHistory.until = entry;
            removed.addLast(podHistory);
        }
        if (removed.size() > MAX_REMOVED_PODS) {
            removed.removeFirst();
            forgotten++;
        }
    }

    private void count(Pod pod, int sign, long time) {
        NodeHistory nodeHistory = pod.isBound() ? nodeHistory(pod.nodeName()) : null;
        add(nodeHistory, Gauge.PODS_PENDING, time, pod.phase() == Phase.PENDING && pod.isActive() ? sign : 0);
        add(nodeHistory, Gauge.PODS_FAILED, time, pod.phase() == Phase.FAILED && !pod.isTerminating() ? sign : 0);
        if (pod.isActive()) {
            add(null, Gauge.CPU_WANTED, time, sign * pod.spec().requests().cpu());
            add(null, Gauge.MEMORY_WANTED, time, sign * pod.spec().requests().memory());
        }
        if (nodeHistory != null && !pod.isFinished()) {
            add(
                    nodeHistory,
                    Gauge.CPU_REQUESTED,
                    time,
                    sign * pod.spec().requests().cpu());
            add(
                    nodeHistory,
                    Gauge.MEMORY_REQUESTED,
                    time,
                    sign * pod.spec().requests().memory());
            addExtended(nodeHistory, Gauge::requested, time, pod.spec().requests(), sign);
        }
    }

    private void addExtended(
            NodeHistory nodeHistory, Function<String, Gauge> gauge, long time, Resources change, int sign) {
        for (String name : change.otherNames()) {
            if (Resources.isExtended(name)) {
                add(nodeHistory, gauge.apply(name), time, sign * change.get(name));
            }
        }
    }

    void set(NodeHistory nodeHistory, Gauge gauge, long time, long value) {
        add(nodeHistory, gauge, time, value - nodeHistory.last(gauge));
    }

    private void add(@Nullable NodeHistory nodeHistory, Gauge gauge, long time, long change) {
        if (change != 0) {
            cluster.add(gauge, time, change, CLUSTER_POINTS);
            if (nodeHistory != null) {
                nodeHistory.add(gauge, time, change, nodeLimit());
            }
        }
    }

    private int nodeLimit() {
        return Math.max(MIN_POINTS, Math.min(CLUSTER_POINTS, NODE_POINTS / nodeHistories.size()));
    }
}
