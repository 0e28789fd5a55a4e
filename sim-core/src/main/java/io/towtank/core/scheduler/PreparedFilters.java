package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A profile's filters, prepared for one pod. */
final class PreparedFilters {
    private final Profile profile;
    private final Cluster cluster;
    private final Pod pod;
    private final @Nullable NodeInfo nominatedNode;
    private final NodeFilter[] checks;
    private final PluginInstance[] owners;
    private final List<Profile.FilterSlot> slots;
    private int asked;
    private int count;
    private int localCount;
    private int blockCount;
    private long fingerprint;
    private boolean repeatable = true;
    private @Nullable String refusal;
    private @Nullable Set<String> nodeNames;
    private final List<PluginInstance> preRejectors = new ArrayList<>(0);
    private int rejectedAt;
    private boolean askedForCache;
    private @Nullable CachedResults cached;

    PreparedFilters(Profile profile, Cluster cluster, Pod pod) {
        this.profile = profile;
        this.cluster = cluster;
        this.pod = pod;
        slots = profile.filter;
        String nomination = cluster.nominationOf(pod);
        nominatedNode = nomination.isEmpty() ? null : cluster.node(nomination);
        checks = new NodeFilter[profile.filter.size()];
        owners = new PluginInstance[checks.length];
        for (int i = 0; i < checks.length && refusal == null; i++) {
            Profile.FilterSlot slot = profile.filter.get(i);
            Filtering filtering = slot.plugin().prepareFilter(pod);
            asked++;
            if (filtering.refusal != null) {
                refusal = filtering.refusal;
                preRejectors.clear();
                preRejectors.add(slot.instance());
            } else if (filtering.nodeNames != null && slot.preFilters()) {
                narrow(slot.instance(), filtering.nodeNames);
            }
            if (filtering.filter != null && slot.filters()) {
                add(i, slot.instance(), filtering.filter, filtering.reads);
            }
        }
    }

    private void add(int position, PluginInstance owner, NodeFilter filter, Filtering.Reads reads) {
        // The fingerprint has two bits for each plugin. A plugin beyond the 32nd is never cached.
        boolean cacheable = position < Long.SIZE / 2 && reads != Filtering.Reads.ANYTHING;
        boolean local = cacheable && reads == Filtering.Reads.NODE;
        if (local && localCount == count) {
            localCount++;
        }
        if (filter instanceof BlockFilter && blockCount == count) {
            blockCount++;
        }
        repeatable &= cacheable;
        fingerprint |= (local ? 1L : 2L) << (2 * Math.min(position, Long.SIZE / 2 - 1));
        owners[count] = owner;
        checks[count++] = filter;
    }

    private void narrow(PluginInstance plugin, Set<String> names) {
        Set<String> left = new TreeSet<>(names);
        if (nodeNames != null) {
            left.retainAll(nodeNames);
        }
        nodeNames = left;
        preRejectors.add(plugin);
        if (left.isEmpty()) {
            refusal = preRejectors.size() == 1
                    ? "node(s) didn't satisfy plugin " + plugin.name()
                    : unsatisfied() + " simultaneously";
        }
    }

    private String unsatisfied() {
        return "node(s) didn't satisfy plugin(s) ["
                + String.join(
                        " ",
                        preRejectors.stream().map(PluginInstance::name).sorted().toList()) + "]";
    }

    Pod pod() {
        return pod;
    }

    Cluster cluster() {
        return cluster;
    }

    @Nullable
    NodeInfo nominatedNode() {
        return nominatedNode;
    }

    /** Why the pod was refused before any node was looked at. */
    @Nullable
    String refusal() {
        return refusal;
    }

    boolean wasRefusedBefore(FilterPlugin plugin) {
        return refusal != null
                && slots.subList(0, asked).stream()
                        .noneMatch(slot -> slot.plugin().equals(plugin));
    }

    /** The only nodes that are worth filtering, if a plugin named some. */
    @Nullable
    Set<String> nodeNames() {
        return nodeNames;
    }

    /** The plugins that refused the pod, or named nodes. */
    List<PluginInstance> preRejectors() {
        return preRejectors;
    }

    /** The rejection of the nodes that a PreFilter has ruled out. */
    Rejection ruledOut() {
        return Rejection.unresolvable(refusal != null ? refusal : unsatisfied());
    }

    boolean considers(NodeInfo node) {
        return refusal == null && (nodeNames == null || nodeNames.contains(node.name()));
    }

    int count() {
        return count;
    }

    /** How many of the first filters read only the pod's spec and the node. */
    int localCount() {
        return localCount;
    }

    /** How many of the first filters are {@link BlockFilter}s. */
    int blockCount() {
        return blockCount;
    }

    /** Pods with equal keys get the same answers from their local filters, but on the node that they are nominated to. */
    Object localKey() {
        List<Object> key = new ArrayList<>(localCount + 2);
        key.add(fingerprint);
        key.add(pod.spec().priority());
        for (int i = 0; i < localCount; i++) {
            key.add(checks[i] instanceof BlockFilter ? checks[i] : pod.spec());
        }
        return key;
    }

    /** The answers that the local filters gave to equivalent pods, unless these are too rare. */
    @Nullable
    CachedResults cachedResults() {
        if (!askedForCache && nodeNames == null) {
            askedForCache = true;
            cached = profile.equivalenceCache.results(localKey(), cluster);
        }
        return cached;
    }

    boolean isLocal() {
        return localCount == count;
    }

    /** Whether an equivalent pod in an unchanged cluster would get the same results. */
    boolean isRepeatable() {
        return repeatable && refusal == null && nodeNames == null && nominatedNode == null;
    }

    /** Encodes which plugins take part, and which of them are local. Cached results are valid for one fingerprint. */
    long fingerprint() {
        return fingerprint;
    }

    /** The position of the filter that gave the last rejection. */
    int rejectedAt() {
        return rejectedAt;
    }

    PluginInstance owner(int position) {
        return owners[position];
    }

    PluginInstance[] owners() {
        return owners;
    }

    /** Runs some of the filters, without regard to nominated pods. */
    @Nullable
    Rejection run(NodeInfo node, int from, int to) {
        for (int i = from; i < to; i++) {
            Rejection rejection = checks[i].check(node);
            if (rejection != null) {
                rejectedAt = i;
                return rejection;
            }
        }
        return null;
    }

    /**
     * Returns those nodes of the block that pass the first filters, without regard to nominated pods.
     *
     * @param filters at most {@link #blockCount()}
     * @param refusals receives the reasons, by block
     */
    long sift(int block, long nodes, int filters, @Nullable Refusal @Nullable [] refusals) {
        long passed = nodes;
        for (int i = 0; i < filters; i++) {
            BlockFilter filter = (BlockFilter) checks[i];
            for (long rest = passed; rest != 0; ) {
                int index = NodeSet.first(block, rest);
                Rejection rejection = filter.check(cluster.nodeAt(index));
                long peers = rest & (filter.peersOf(index) | 1L << index);
                rest &= ~peers;
                if (rejection != null) {
                    passed &= ~peers;
                    if (refusals != null) {
                        refusals[block] = Refusal.add(refusals[block], peers, rejection, i);
                    }
                }
            }
        }
        return passed;
    }

    /** Runs all filters. They must pass both with and without the nominated pods that this one cannot displace. */
    @Nullable
    Rejection check(NodeInfo node) {
        Rejection rejection = node.hasNominated() ? checkWithNominated(node) : null;
        return rejection != null ? rejection : run(node, 0, count);
    }

    private @Nullable Rejection checkWithNominated(NodeInfo node) {
        List<Pod> nominated = node.nominatedPods();
        int podsBefore = node.podCount();
        for (int i = 0; i < nominated.size(); i++) {
            if (mustLeaveRoomFor(nominated.get(i))) {
                cluster.attach(nominated.get(i), node, isLocal());
            }
        }
        Rejection rejection = node.podCount() == podsBefore ? null : run(node, 0, count);
        for (int i = nominated.size() - 1; i >= 0; i--) {
            if (mustLeaveRoomFor(nominated.get(i))) {
                cluster.detach(nominated.get(i), node, isLocal());
            }
        }
        return rejection;
    }

    private boolean mustLeaveRoomFor(Pod nominated) {
        return nominated.spec().priority() >= pod.spec().priority()
                && !nominated.key().equals(pod.key());
    }

    @Nullable
    PluginRejection rejectionOf(NodeInfo node) {
        if (!considers(node)) {
            return new PluginRejection(preRejectors.get(0).name(), ruledOut().reasons());
        }
        Rejection rejection = check(node);
        return rejection == null ? null : new PluginRejection(owners[rejectedAt].name(), rejection.reasons());
    }
}
