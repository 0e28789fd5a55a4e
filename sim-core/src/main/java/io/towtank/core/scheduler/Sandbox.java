package io.towtank.core.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cluster of one's own in which to try things out, as an autoscaler does. It starts empty, and judges with the filters
 * of the default profile: like cluster-autoscaler, it knows nothing of a {@code KubeSchedulerConfiguration}. Volumes,
 * Services and the like are read from the views of the actor that opened it.
 */
public final class Sandbox {
    private final PluginHost host;
    private final Cluster cluster;
    private final Profile profile;
    private final List<Runnable> undoLog = new ArrayList<>();
    private boolean marked;
    private @Nullable Pod preparedFor;
    private @Nullable PreparedFilters prepared;
    private long preparedAt;
    private long preparedTime;

    /** The service that makes sandboxes. */
    record Source(ProfileConfig profile) {}

    private Sandbox(ActorContext context, ProfileConfig config) {
        host = new PluginHost(context, context.api());
        cluster = host.cluster();
        profile = new Profile(config, host);
    }

    /** Makes an empty one, whether or not the scheduler runs. */
    public static Sandbox open(ActorContext context) {
        return new Sandbox(context, context.service(Source.class).profile());
    }

    /** Returns a live view of its nodes and pods. */
    public Cluster cluster() {
        return cluster;
    }

    /** Adds a node, or takes a new version of it. */
    public void putNode(Node node) {
        logNode(node.name());
        cluster.putNode(node);
    }

    /** Removes a node. Its pods count for nothing until they are put elsewhere or it comes back, but stay known. */
    public void removeNode(String name) {
        logNode(name);
        cluster.removeNode(name);
    }

    /** Puts a pod on that node, fit or not. A pod of the same namespace and name is replaced, wherever it is. */
    public void putPod(Pod pod, String nodeName) {
        logPod(pod.key(), cluster.putPod(pod.nodeName().equals(nodeName) ? pod : pod.withNodeName(nodeName)));
    }

    /** A cheaper {@link #putPod}, for a pod that has not started or was read from one of this sandbox's nodes. */
    public void movePod(Pod pod, NodeInfo node) {
        logPod(pod.key(), cluster.putCounted(pod.withNodeName(node.name()), node));
    }

    /** Takes a pod off its node. Does nothing for one that is not here. */
    public void removePod(Key<Pod> key) {
        logPod(key, cluster.removePod(key));
    }

    /** A point to go back to. Marks nest; changes are logged from the first of them until {@link #commit()}. */
    public int mark() {
        marked = true;
        return undoLog.size();
    }

    /** Undoes all since that mark. What was removed and comes back may have another place in its list. */
    public void undo(int mark) {
        while (undoLog.size() > mark) {
            undoLog.remove(undoLog.size() - 1).run();
        }
    }

    /** Keeps all changes, and forgets all marks. */
    public void commit() {
        marked = false;
        undoLog.clear();
    }

    /** Why the pod does not fit one of this sandbox's nodes, or {@code null} when it does. Its own node is ignored. */
    public @Nullable PluginRejection whyNot(Pod pod, NodeInfo node) {
        return filtersFor(pod).rejectionOf(node);
    }

    /** A cheaper form of {@link #whyNot} that gives no reason. Testing one pod on many nodes is fast. */
    public boolean fits(Pod pod, NodeInfo node) {
        PreparedFilters filters = filtersFor(pod);
        return filters.considers(node) && filters.check(node) == null;
    }

    /** Every node that the pod fits, and perhaps others. This costs far less than asking about each node. */
    public NodeSet candidatesFor(Pod pod) {
        PreparedFilters filters = filtersFor(pod);
        NodeSet candidates = new NodeSet();
        for (int block = NodeSet.blocksFor(cluster.indexLimit()) - 1; block >= 0; block--) {
            candidates.setBlock(block, filters.sift(block, cluster.nodesIn(block), filters.blockCount(), null));
        }
        return candidates;
    }

    /** Whether the pod's fit on a node depends on no other node of this sandbox, nor on the pods there. */
    public boolean judgesEachNodeAlone(Pod pod) {
        return filtersFor(pod).isLocal();
    }

    @SuppressWarnings("ReferenceEquality") // Comparing pods would cost more than filtering a node.
    private PreparedFilters filtersFor(Pod pod) {
        long now = host.context().now();
        if (prepared == null || preparedFor != pod || preparedAt != host.version() || preparedTime != now) {
            prepared = new PreparedFilters(profile, cluster, pod.isBound() ? pod.withNodeName("") : pod);
            preparedFor = pod;
            preparedAt = host.version();
            preparedTime = now;
        }
        return prepared;
    }

    private void logNode(String name) {
        if (marked) {
            NodeInfo info = cluster.node(name);
            Node old = info == null ? null : info.node();
            undoLog.add(old == null ? () -> cluster.removeNode(name) : () -> cluster.putNode(old));
        }
    }

    private void logPod(Key<Pod> key, @Nullable Pod old) {
        if (marked) {
            undoLog.add(old == null ? () -> cluster.removePod(key) : () -> cluster.putCounted(old, null));
        }
    }
}
