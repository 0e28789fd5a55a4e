package io.towtank.core.scheduler;

import io.towtank.core.model.Disks;
import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The nodes and pods that plugins read. It is upstream's cache and snapshot in one: it is live, and is never copied for
 * an attempt.
 */
public final class Cluster {
    private final Map<String, NodeInfo> byName = new HashMap<>();
    private final Map<String, Set<NodeInfo>> zones = new LinkedHashMap<>();
    private final Map<Key<Pod>, Placement> placed = new HashMap<>();
    private final Map<Key<Pod>, Placement> nominations = new HashMap<>();
    private final BitSet usedIndexes = new BitSet();
    private final Map<Class<?>, ClusterIndex> indexesByType = new HashMap<>();
    private ClusterIndex[] indexes = {};
    private ClusterIndex[] indexesOfNodeFilters = {};
    private NodeInfo @Nullable [] order;
    private int size;
    private long version;

    private NodeInfo[] byIndex = {};
    private long[] versionsByIndex = {};
    private long[] versionsByBlock = {};
    private long[] nodeVersionsByBlock = {};
    private final NodeSet existing = new NodeSet();
    private final NodeSet withNominated = new NodeSet();

    private static final class Placement {
        NodeInfo node;
        Pod pod;

        Placement(Pod pod, NodeInfo node) {
            this.pod = pod;
            this.node = node;
        }
    }

    Cluster() {}

    /** The nodes in the order in which they are searched: one from each zone in turn. */
    public List<NodeInfo> nodes() {
        return Collections.unmodifiableList(Arrays.asList(order()));
    }

    public int size() {
        return size;
    }

    public @Nullable NodeInfo node(String name) {
        NodeInfo node = byName.get(name);
        return node != null && node.exists() ? node : null;
    }

    /** The node that has that {@link NodeInfo#index()}. */
    public NodeInfo nodeAt(int index) {
        return byIndex[index];
    }

    /** The nodes that a {@linkplain NodeSet block} has. */
    public long nodesIn(int block) {
        return existing.inBlock(block);
    }

    /** The highest {@link NodeInfo#nodeVersion()} that a node of the block has had. */
    public long nodeVersionOf(int block) {
        return nodeVersionsByBlock[block];
    }

    /** Every {@link NodeInfo#index()} is below this. */
    public int indexLimit() {
        return usedIndexes.length();
    }

    /** Returns the cluster's index of that type. The first call creates it and adds the existing nodes and pods. */
    public <T extends ClusterIndex> T index(Class<T> type, Function<Cluster, T> create) {
        ClusterIndex known = indexesByType.get(type);
        if (known != null) {
            return type.cast(known);
        }
        T index = create.apply(this);
        for (NodeInfo node : order()) {
            addToIndex(node, index);
        }
        indexesByType.put(type, index);
        indexes = Arrays.copyOf(indexes, indexes.length + 1);
        indexes[indexes.length - 1] = index;
        if (index.servesNodeFilters()) {
            indexesOfNodeFilters = Arrays.copyOf(indexesOfNodeFilters, indexesOfNodeFilters.length + 1);
            indexesOfNodeFilters[indexesOfNodeFilters.length - 1] = index;
        }
        return index;
    }

    long version() {
        return version;
    }

    /** The nodes of the block that have nominated pods. */
    long nominatedIn(int block) {
        return withNominated.inBlock(block);
    }

    /** Changes with each node of the block, its pods and its nominated pods. */
    long versionOf(int block) {
        return versionsByBlock[block];
    }

    long[] versionsByIndex() {
        return versionsByIndex;
    }

    private void advance(NodeInfo node) {
        node.setVersion(++version);
        if (node.index() >= 0) {
            versionsByIndex[node.index()] = version;
            versionsByBlock[NodeSet.blockOf(node.index())] = version;
        }
    }

    NodeInfo[] order() {
        if (order == null) {
            List<NodeInfo> all = new ArrayList<>(size);
            ArrayDeque<Iterator<NodeInfo>> turns = new ArrayDeque<>();
            zones.values().forEach(zone -> turns.add(zone.iterator()));
            while (!turns.isEmpty()) {
                Iterator<NodeInfo> zone = turns.removeFirst();
                all.add(zone.next());
                if (zone.hasNext()) {
                    turns.addLast(zone);
                }
            }
            order = all.toArray(new NodeInfo[0]);
        }
        return order;
    }

    void putNode(Node node) {
        NodeInfo info = infoOf(node.name());
        if (info.exists() && differInVolumesAlone(info.node(), node)) {
            info.setNode(node, info.index(), info.nodeVersion());
            advance(info);
            return;
        }
        String zone = node.zoneKey();
        int index = info.index();
        List<ClusterIndex> affected = Arrays.asList(indexes);
        if (info.exists()) {
            affected = new ArrayList<>(affected);
            affected.removeIf(each -> each.countsAlike(info.node(), node));
            affected.forEach(each -> removeFromIndex(info, each));
            if (!zone.equals(info.node().zoneKey())) {
                leaveZone(info);
            }
        } else {
            index = usedIndexes.nextClearBit(0);
            usedIndexes.set(index);
            size++;
        }
        if (zones.computeIfAbsent(zone, unseen -> new LinkedHashSet<>()).add(info)) {
            order = null;
        }
        info.setNode(node, index, ++version);
        if (index >= versionsByIndex.length) {
            versionsByIndex = Arrays.copyOf(versionsByIndex, 2 * index + 1);
            byIndex = Arrays.copyOf(byIndex, versionsByIndex.length);
            nodeVersionsByBlock = Arrays.copyOf(nodeVersionsByBlock, NodeSet.blocksFor(byIndex.length));
            versionsByBlock = Arrays.copyOf(versionsByBlock, nodeVersionsByBlock.length);
        }
        byIndex[index] = info;
        nodeVersionsByBlock[NodeSet.blockOf(index)] = version;
        existing.set(index, true);
        withNominated.set(index, info.hasNominated());
        advance(info);
        affected.forEach(each -> addToIndex(info, each));
    }

    private static boolean differInVolumesAlone(Node old, Node node) {
        return old.spec().equals(node.spec())
                && old.meta()
                        .withVersion(node.meta().version(), node.meta().generation())
                        .equals(node.meta())
                && old.status().equalsApartFrom(Disks.IN_USE, node.status());
    }

    /** Its pods stay known, and count again if the node comes back. */
    void removeNode(String name) {
        NodeInfo info = node(name);
        if (info != null) {
            for (ClusterIndex index : indexes) {
                removeFromIndex(info, index);
            }
            leaveZone(info);
            advance(info);
            usedIndexes.clear(info.index());
            existing.set(info.index(), false);
            withNominated.set(info.index(), false);
            size--;
            info.setNode(null, -1, ++version);
            changed(info);
        }
    }

    @Nullable
    Pod pod(Key<Pod> key) {
        Placement placement = placed.get(key);
        return placement == null ? null : placement.pod;
    }

    /** Returns the version that it replaces. */
    @Nullable
    Pod putPod(Pod pod) {
        return putCounted(Resizes.counted(pod), null);
    }

    /**
     * Adds a pod that already has the size with which it {@linkplain Resizes#counted counts}.
     *
     * @param known the pod's node, which spares a lookup
     */
    @Nullable
    Pod putCounted(Pod pod, @Nullable NodeInfo known) {
        Placement placement = placed.get(pod.key());
        Pod old = placement == null ? null : placement.pod;
        if (placement != null && countsAlike(placement.pod, pod)) {
            placement.node.replace(placement.pod, pod);
            placement.pod = pod;
            advance(placement.node);
            return old;
        }
        if (placement != null) {
            leaveNode(placement);
        }
        NodeInfo node = known != null ? known : infoOf(pod.nodeName());
        if (placement == null) {
            placed.put(pod.key(), new Placement(pod, node));
        } else {
            placement.pod = pod;
            placement.node = node;
        }
        attach(pod, node, false);
        changed(node);
        return old;
    }

    /** Returns the pod, if it was there. */
    @Nullable
    Pod removePod(Key<Pod> key) {
        Placement old = placed.remove(key);
        if (old == null) {
            return null;
        }
        leaveNode(old);
        return old.pod;
    }

    private void leaveNode(Placement placement) {
        detach(placement.pod, placement.node, false);
        changed(placement.node);
    }

    /** Empty when the pod has no nomination. */
    String nominationOf(Pod pod) {
        Placement nomination = nominations.isEmpty() ? null : nominations.get(pod.key());
        return nomination == null ? "" : nomination.node.name();
    }

    /** Nominates the pod to the node. An empty name clears the nomination. */
    void nominate(Pod pod, String nodeName) {
        Placement old = nominations.isEmpty() ? null : nominations.remove(pod.key());
        if (old != null) {
            List<Pod> rest = new ArrayList<>(old.node.nominatedPods());
            rest.removeIf(each -> each.key().equals(pod.key()));
            setNominated(old.node, rest);
        }
        if (!nodeName.isEmpty()) {
            NodeInfo node = infoOf(nodeName);
            List<Pod> more = new ArrayList<>(node.nominatedPods());
            more.add(pod);

            nominations.put(pod.key(), new Placement(pod, node));
            setNominated(node, more);
        }
    }

    private void setNominated(NodeInfo node, List<Pod> pods) {
        node.setNominated(pods);
        if (node.exists()) {
            withNominated.set(node.index(), !pods.isEmpty());
        }
        changed(node);
    }

    /**
     * Adds a pod to a node without changing any version, as a dry run requires.
     *
     * @param local whether only filters that read their own node will run before it is undone
     */
    void attach(Pod pod, NodeInfo node, boolean local) {
        node.add(pod);
        if (node.exists()) {
            for (ClusterIndex index : local ? indexesOfNodeFilters : indexes) {
                index.podAdded(pod, node);
            }
        }
    }

    void detach(Pod pod, NodeInfo node, boolean local) {
        node.remove(pod);
        if (node.exists()) {
            for (ClusterIndex index : local ? indexesOfNodeFilters : indexes) {
                index.podRemoved(pod, node);
            }
        }
    }

    private static boolean countsAlike(Pod old, Pod pod) {
        return old.nodeName().equals(pod.nodeName())
                && Objects.equals(old.specFields(), pod.specFields())
                && Objects.equals(old.labels(), pod.labels())
                && old.isTerminating() == pod.isTerminating();
    }

    private NodeInfo infoOf(String name) {
        return byName.computeIfAbsent(name, NodeInfo::new);
    }

    private void changed(NodeInfo node) {
        advance(node);
        if (!node.exists() && node.podCount() == 0 && !node.hasNominated()) {
            byName.remove(node.name());
        }
    }

    private void leaveZone(NodeInfo node) {
        zones.computeIfPresent(node.node().zoneKey(), (zone, members) -> {
            members.remove(node);
            return members.isEmpty() ? null : members;
        });
        order = null;
    }

    private static void addToIndex(NodeInfo node, ClusterIndex index) {
        index.nodeAdded(node);
        if (node.podCount() > 0) {
            node.pods().forEach(pod -> index.podAdded(pod, node));
        }
    }

    private static void removeFromIndex(NodeInfo node, ClusterIndex index) {
        node.pods().forEach(pod -> index.podRemoved(pod, node));
        index.nodeRemoved(node);
    }
}
