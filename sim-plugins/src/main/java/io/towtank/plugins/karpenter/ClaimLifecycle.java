package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.engine.Urgency;
import io.towtank.core.gaps.AddOns;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes each NodeClaim through launch, registration and initialization, and deletes one whose machine is lost. */
final class ClaimLifecycle implements Cluster.Listener {
    private static final long REGISTRATION_TIMEOUT = 15 * Times.MINUTE;

    private final Cluster cluster;
    private final ActorContext context;
    private final Launcher launcher;
    private final WorkQueue<String> queue;
    /** The claims whose launch has been tried, which a stale view may not show yet. */
    private final Set<String> tried = new HashSet<>();

    ClaimLifecycle(Cluster cluster) {
        this.cluster = cluster;
        context = cluster.context;
        launcher = new Launcher(cluster);
        queue = new WorkQueue<>(context, context.api(), this::sync);
        cluster.fleet.onInterruption(context, notice -> interrupted(notice.machine()));
    }

    @Override
    public void nodeChanged(StateNode state) {
        if (state.claim() != null) {
            queue.add(state.name);
        } else {
            tried.remove(state.name);
            queue.cancelLater(state.name);
        }
    }

    @Override
    public void podChanged(@Nullable Pod before, @Nullable Pod after) {
        StateNode state = after != null && Pods.isDaemon(after) ? cluster.node(after.nodeName()) : null;
        if (state != null && !state.isInitialized()) {
            nodeChanged(state);
        }
    }

    private void sync(String name, ApiClient api) {
        StateNode state = cluster.node(name);
        NodeClaim claim = state == null ? null : state.claim();
        queue.cancelLater(name);
        if (state == null || claim == null || claim.object().isTerminating()) {
            return;
        }
        Node node = state.node();
        if (!claim.is(NodeClaim.LAUNCHED)) {
            launch(claim, api);
        } else if (node == null) {
            awaitNode(claim, api);
        } else if (!state.isRegistered() || !claim.is(NodeClaim.REGISTERED)) {
            register(claim, node, api);
        } else if (!state.isInitialized() || !claim.is(NodeClaim.INITIALIZED)) {
            initialize(state, claim, node, api);
        }
    }

    private void launch(NodeClaim claim, ApiClient api) {
        if (!tried.add(claim.nodeName())) {
            return;
        }
        NodePool pool = cluster.pools.get(claim.poolName());
        if (pool == null || context.view(Kind.NODE).get(Kind.NODE.key(claim.nodeName())) != null) {
            context.report(AddOns.KARPENTER
                    .about(claim.object().key(), "it has no NodePool, or the name of a node, so it is not launched")
                    .affectingAll());
            api.delete(claim.object());
            return;
        }
        // Karpenter may have been stopped between a launch and its record.
        cluster.fleet.terminate(claim.nodeName());
        UnaryOperator<Unstructured> launched = launcher.launch(claim, pool);
        if (launched != null) {
            api.patch(claim.object(), launched);
        } else {
            String name = claim.name();
            cluster.events.warning(
                    claim.object().key(),
                    "InsufficientCapacityError",
                    () -> "NodeClaim " + name + " event: creating instance, insufficient capacity");
            delete(claim, "the cloud has no capacity for any of its offerings", api);
        }
    }

    private void awaitNode(NodeClaim claim, ApiClient api) {
        long deadline = claim.since(NodeClaim.LAUNCHED) + REGISTRATION_TIMEOUT;
        if (!cluster.fleet.exists(claim.nodeName())) {
            delete(claim, "its machine is gone", api);
        } else if (context.now() >= deadline) {
            delete(claim, "its node did not register within 15m", api);
        } else {
            queue.addAt(claim.nodeName(), deadline);
        }
    }

    private void delete(NodeClaim claim, String why, ApiClient api) {
        context.note(claim.object().key(), () -> "is given up: " + why);
        api.delete(claim.object());
    }

    private void register(NodeClaim claim, Node node, ApiClient api) {
        Unstructured object = claim.object();
        Owner owner = new Owner(KarpenterApi.VERSION, object.kind().name(), object.name(), object.uid(), false, true);
        long now = context.now();
        api.patch(node, current -> {
            Fields annotations = Fields.builder()
                    .putAll(current.meta().annotations())
                    .putAll(object.meta().annotations())
                    .build();
            return current.withoutTaint(KarpenterApi.UNREGISTERED)
                    .withMeta(current.meta()
                            .withFinalizer(KarpenterApi.FINALIZER)
                            .withOwners(List.of(owner))
                            .withAnnotations(annotations)
                            .withLabels(current.labels().with(KarpenterApi.REGISTERED_LABEL, "true")));
        });
        api.patch(
                object,
                current -> NodeClaim.with(
                        current.withStatus(current.status().with("nodeName", node.name())), NodeClaim.REGISTERED, now));
    }

    private void initialize(StateNode state, NodeClaim claim, Node node, ApiClient api) {
        if (!node.isReady()) {
            return;
        }
        claim.spec().startupTaints().stream()
                .filter(node::hasTaint)
                .forEach(taint -> standInForAgent(state, node, taint, api));
        if (node.taints().stream().noneMatch(state::isTransient)
                && claim.spec().requests().otherNames().stream()
                        .allMatch(name -> node.allocatable().get(name) > 0)) {
            long now = context.now();
            api.patch(
                    node,
                    current -> current.withMeta(
                            current.meta().withLabels(current.labels().with(KarpenterApi.INITIALIZED_LABEL, "true"))));
            api.patch(claim.object(), current -> NodeClaim.with(current, NodeClaim.INITIALIZED, now));
        }
    }

    /** An agent on the node removes a startup taint. It is taken to be among the DaemonSets that tolerate the taint. */
    private void standInForAgent(StateNode state, Node node, Taint taint, ApiClient api) {
        List<Pod> agents = state.pods().stream()
                .filter(pod ->
                        Pods.isDaemon(pod) && taint.isToleratedBy(pod.spec().tolerations()))
                .toList();
        if (!agents.isEmpty() && agents.stream().allMatch(Pod::isReady)) {
            context.finding(
                    "inferred",
                    "the startup taint " + taint + " goes once the DaemonSet pods that tolerate it are Ready");
            api.patch(node, current -> current.withoutTaint(taint));
        } else if (!cluster.daemonSets()
                .tolerate(node.taints().stream()
                        .filter(each -> each.isLike(taint) || !state.isTransient(each))
                        .toList())) {
            context.report(AddOns.KARPENTER
                    .about(
                            KarpenterApi.NODE_POOL.key(state.poolName()),
                            "no DaemonSet tolerates its startup taint " + taint + ", so nothing here removes it")
                    .affectingAll());
        }
    }

    private void interrupted(String machine) {
        StateNode state = cluster.node(machine);
        NodeClaim claim = state == null ? null : state.claim();
        if (state == null || claim == null) {
            return;
        }
        NodePool pool = cluster.pools.get(claim.poolName());
        if (pool != null && Offering.SPOT.equals(state.labels().get(Offering.CAPACITY_TYPE))) {
            Catalogue catalogue = cluster.pools.catalogueOf(pool);
            InstanceType type = catalogue.typeOf(state.labels());
            Offering offering = catalogue.offeringOf(state.labels());
            if (type != null && offering != null) {
                cluster.unavailable.add(type, offering, Urgency.WORK);
            }
            cluster.events.warning(
                    Kind.NODE.key(machine), "SpotInterrupted", () -> "Spot interruption warning was triggered");
        }
        context.api().delete(claim.object());
    }
}
