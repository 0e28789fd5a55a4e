package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.Call;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.gaps.AddOns;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.ObjectsByLabel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Karpenter's cluster state, which its controllers share. */
final class Cluster {
    /** A consolidation that has found nothing looks again after this long, even without a cause. */
    private static final long CONSOLIDATION_REST = 5 * Times.MINUTE;

    /** Hears of a change once the state shows it. */
    interface Listener {
        /** Anything has changed that a simulation or a disruption depends on. */
        default void changed() {}

        default void podChanged(@Nullable Pod before, @Nullable Pod after) {}

        /** Its Node, its NodeClaim or its NodePool has changed or is gone. */
        default void nodeChanged(StateNode node) {}
    }

    final ActorContext context;
    final Options options;
    final Fleet fleet;
    final Events events;
    final UnavailableOfferings unavailable;
    final NodePools pools;
    final PodVolumes volumes;
    final PodBudgets podBudgets;

    private final Map<String, StateNode> nodes = new TreeMap<>();
    private final Map<String, StateNode> byName = new HashMap<>();
    private final Map<Key<Pod>, Pod> pending = new LinkedHashMap<>();
    private final Map<Key<Pod>, Pod> antiAffinityPods = new LinkedHashMap<>();
    private final ObjectsByLabel<Pod> activePods = new ObjectsByLabel<>();
    private final Set<String> unlaunched = new HashSet<>();
    private List<Listener> listeners = List.of();
    private @Nullable DaemonSets daemonSets;
    private @Nullable List<ClaimTemplate> templates;
    private @Nullable Snapshot snapshot;
    private int claimsOnTheirWay;
    private long version;
    private long unconsolidatedAt;
    private long consolidationChanges;

    Cluster(ActorContext context, Options options, BiFunction<String, String, Kind<?>> kinds) {
        this.context = context;
        this.options = options;
        fleet = context.service(Fleet.class);
        events = new Events(context);
        unavailable = new UnavailableOfferings(context, this::changed);
        pools = new NodePools(this, kinds, this::poolChanged);
        volumes = new PodVolumes(context, this::changed);
        podBudgets = new PodBudgets(context, this::changed);
    }

    void watch(List<Listener> controllers) {
        listeners = controllers;
        pools.watch();
        context.view(KarpenterApi.NODE_CLAIM).onChange(this::claimChanged);
        context.view(Kind.NODE).onChange(this::nodeChanged);
        context.view(Kind.POD).onChange(this::podChanged);
        context.view(Kind.NAMESPACE).onChange((before, after) -> changed());
        context.view(Kind.DAEMON_SET).onChange((before, after) -> {
            if (before == null
                    || after == null
                    || !before.spec().equals(after.spec())
                    || hasPods(before) != hasPods(after)) {
                daemonSets = null;
                templates = null;
                changed();
            }
        });
    }

    private static boolean hasPods(Unstructured daemonSet) {
        return daemonSet.status().number("updatedNumberScheduled", 0) > 0;
    }

    private void poolChanged(String name) {
        templates = null;
        markUnconsolidated();
        for (StateNode node : nodes.values()) {
            if (node.poolName().equals(name)) {
                listeners.forEach(listener -> listener.nodeChanged(node));
            }
        }
    }

    private void claimChanged(@Nullable Unstructured before, @Nullable Unstructured after) {
        NodeClaim old = before == null || !KarpenterApi.isV1(before) ? null : new NodeClaim(before);
        NodeClaim claim = after == null || !KarpenterApi.isV1(after) ? null : new NodeClaim(after);
        if (old != null && (claim == null || !claim.nodeName().equals(old.nodeName()))) {
            unlaunched.remove(old.name());
            events.forget(old.object().key());
            StateNode state = stateOf(old.nodeName());
            update(state, state.node(), null);
        }
        if (claim != null) {
            if (claim.is(NodeClaim.LAUNCHED) || claim.object().isTerminating()) {
                unlaunched.remove(claim.name());
            } else {
                unlaunched.add(claim.name());
            }
            StateNode state = stateOf(claim.nodeName());
            update(state, state.node(), claim);
        }
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        Node either = Objects.requireNonNull(after != null ? after : before);
        if (after == null) {
            events.forget(either.key());
        }
        StateNode state = stateOf(either.name());
        update(state, after, state.claim());
    }

    private void update(StateNode state, @Nullable Node node, @Nullable NodeClaim claim) {
        boolean tookPods = state.takesPods();
        boolean wasInitialized = state.isInitialized();
        state.set(node, claim);
        if (tookPods != state.takesPods() || wasInitialized != state.isInitialized()) {
            markUnconsolidated();
        } else {
            changed();
        }
        listeners.forEach(listener -> listener.nodeChanged(state));
        forgetIfEmpty(state);
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod either = Objects.requireNonNull(after != null ? after : before);
        boolean matters = before == null || after == null || differ(before, after);
        boolean wasPending = pending.containsKey(either.key());
        if (after != null && Pods.isProvisionable(after)) {
            pending.put(after.key(), after);
        } else {
            pending.remove(either.key());
        }
        if (matters && before != null && takesRoom(before)) {
            unbind(before);
        }
        if (after != null && takesRoom(after)) {
            bind(after, matters);
        }
        if (after == null) {
            events.forget(either.key());
        }
        if (after == null || (takesRoom(after) && (before == null || !takesRoom(before)))) {
            markUnconsolidated();
        } else if (wasPending != pending.containsKey(either.key()) || (matters && (wasPending || either.isBound()))) {
            changed();
        }
        listeners.forEach(listener -> listener.podChanged(before, after));
    }

    private boolean differ(Pod before, Pod after) {
        return !before.nodeName().equals(after.nodeName())
                || before.isFinished() != after.isFinished()
                || before.isTerminating() != after.isTerminating()
                || (before.isReady() != after.isReady() && podBudgets.dependsOnReadiness(after))
                || !before.uid().equals(after.uid())
                || !before.specFields().equals(after.specFields())
                || !before.labels().equals(after.labels())
                || !before.meta().annotations().equals(after.meta().annotations())
                || !before.meta().owners().equals(after.meta().owners());
    }

    private static boolean takesRoom(Pod pod) {
        return pod.isBound() && !pod.isFinished();
    }

    private void bind(Pod pod, boolean matters) {
        StateNode state = stateOf(pod.nodeName());
        state.put(pod);
        if (!matters) {
            return;
        }
        state.podsChanged();
        if (!pod.spec().podAntiAffinity().required().isEmpty()) {
            antiAffinityPods.put(pod.key(), pod);
        }
        if (pod.isActive()) {
            activePods.put(pod, pod);
        }
        if (pod.meta().annotations().get(KarpenterApi.DO_NOT_DISRUPT) instanceof String text
                && text.matches("\\d.*[hms]")) {
            context.report(AddOns.KARPENTER
                    .about(
                            pod.key(),
                            "a duration in " + KarpenterApi.DO_NOT_DISRUPT + " is not modelled, so it protects nothing")
                    .affectingAll());
        }
    }

    private void unbind(Pod pod) {
        StateNode state = stateOf(pod.nodeName());
        state.remove(pod);
        state.podsChanged();
        antiAffinityPods.remove(pod.key());
        activePods.remove(pod);
        forgetIfEmpty(state);
    }

    private StateNode stateOf(String name) {
        return byName.computeIfAbsent(name, absent -> nodes.computeIfAbsent(name, StateNode::new));
    }

    private void forgetIfEmpty(StateNode state) {
        if (state.isForgotten()) {
            nodes.remove(state.name);
            byName.remove(state.name);
        }
    }

    /** Creates a NodeClaim, and plans nothing more until that is launched. */
    Call<Unstructured> create(ClaimOrder order) {
        claimsOnTheirWay++;
        return context.api().create(order.toObject()).then(reply -> {
            claimsOnTheirWay--;
            if (reply.isOk()) {
                unlaunched.add(reply.value().name());
            } else {
                context.finding(
                        "claim-refused",
                        "Karpenter could not create a NodeClaim: "
                                + reply.refusal().getMessage());
            }
        });
    }

    /** Tells the journal why a node stays, unless that is what it was told last. */
    void noteStay(StateNode node, String why) {
        if (!why.equals(node.staysBecause)) {
            node.staysBecause = why;
            context.because(0, () -> context.note(Kind.NODE.key(node.name), () -> "stays: " + why));
        }
    }

    /** Whether every claim has been launched, so that its size is known. */
    boolean isSynced() {
        return claimsOnTheirWay == 0 && unlaunched.isEmpty();
    }

    void changed() {
        version++;
        snapshot = null;
        for (Listener listener : listeners) {
            listener.changed();
        }
    }

    /** Takes note of a change that ends the rest of a consolidation. */
    void markUnconsolidated() {
        unconsolidatedAt = context.now();
        consolidationChanges++;
        changed();
    }

    /** Counts the changes that end the rest of a consolidation. */
    long consolidationChanges() {
        return consolidationChanges;
    }

    /** When the next rest ends that no change has ended. */
    long endOfRest() {
        return context.now() + CONSOLIDATION_REST - (context.now() - unconsolidatedAt) % CONSOLIDATION_REST;
    }

    long version() {
        return version;
    }

    Snapshot snapshot() {
        if (snapshot == null) {
            snapshot = new Snapshot(this);
        }
        return snapshot;
    }

    /** Sorted by name. */
    Collection<StateNode> nodes() {
        return nodes.values();
    }

    @Nullable
    StateNode node(String name) {
        return byName.get(name);
    }

    Collection<Pod> pendingPods() {
        return pending.values();
    }

    Collection<Pod> antiAffinityPods() {
        return antiAffinityPods.values();
    }

    /** The node's pods that need another node, and that nothing keeps where they are for good. */
    List<Pod> movablePods(StateNode node) {
        List<Pod> pods = new ArrayList<>(node.load().reschedulable());
        pods.removeIf(pod -> KarpenterApi.hasDoNotDisrupt(pod) || podBudgets.blocksForGood(pod));
        return pods;
    }

    void forEachActivePod(String namespace, Selector selector, Consumer<Pod> action) {
        activePods.forEachMatching(namespace, selector, action);
    }

    List<String> namespacesOf(PodAffinity.Term term, String own) {
        if (term.namespaceSelector().isNothing()) {
            return term.namedNamespaces(own);
        }
        Set<String> names = new TreeSet<>(term.namespaces());
        if (term.namespaceSelector().isEverything()) {
            names.add(own);
            names.addAll(activePods.namespaces());
        }
        for (Unstructured namespace : context.view(Kind.NAMESPACE).list()) {
            if (term.namespaceSelector().matches(namespace.labels())) {
                names.add(namespace.name());
            }
        }
        return List.copyOf(names);
    }

    DaemonSets daemonSets() {
        if (daemonSets == null) {
            Map<String, Pod> newest = new HashMap<>();
            for (Pod pod : context.view(Kind.POD).list()) {
                Owner owner = pod.meta().controller();
                if (owner != null && Pods.isDaemon(pod)) {
                    newest.put(owner.uid(), pod);
                }
            }
            daemonSets = new DaemonSets(
                    context.view(Kind.DAEMON_SET).list(), set -> hasPods(set) ? newest.get(set.uid()) : null);
        }
        return daemonSets;
    }

    /** The templates of the pools that may launch nodes, in the order in which they are tried. */
    List<ClaimTemplate> templates() {
        if (templates == null) {
            templates = pools.all().stream()
                    .filter(NodePool::canLaunch)
                    .sorted(NodePool.BY_WEIGHT)
                    .map(pool -> new ClaimTemplate(pool, pools.catalogueOf(pool), daemonSets()))
                    .toList();
        }
        return templates;
    }
}
