package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the given NodeClaims and nodes Karpenter's own at time 0. A node whose claim is not given gets one. */
final class Takeover {
    private final ApiServer server;
    private final ActorContext world;
    private final Map<String, NodePool> pools = new HashMap<>();
    private final Map<String, Node> byProviderId = new HashMap<>();
    private final Set<String> claimed = new HashSet<>();

    Takeover(ApiServer server, ActorContext world) {
        this.server = server;
        this.world = world;
    }

    void run() {
        for (Unstructured pool : server.list(KarpenterApi.NODE_POOL)) {
            if (KarpenterApi.isV1(pool)) {
                Key<?> nodeClass = NodePool.nodeClassOf(pool, server::kind);
                pools.put(pool.name(), new NodePool(pool, server.get(nodeClass)));
            }
        }
        List<Node> nodes = server.list(Kind.NODE);
        nodes.forEach(node -> byProviderId.put(node.spec().string("providerID", node.name()), node));
        server.list(KarpenterApi.NODE_CLAIM).stream()
                .filter(KarpenterApi::isV1)
                .map(NodeClaim::new)
                .forEach(this::adopt);
        int inferred = 0;
        for (Node node : nodes) {
            NodePool pool = pools.get(node.labels().get(KarpenterApi.POOL_LABEL));
            if (pool != null && !claimed.contains(node.name())) {
                infer(node, pool);
                inferred++;
            }
        }
        if (inferred > 0) {
            world.finding(
                    "inferred",
                    "NodeClaims inferred for " + inferred + " of the NodePools' nodes, from the pools' templates");
        }
    }

    private void adopt(NodeClaim claim) {
        Node node = byProviderId.getOrDefault(
                claim.object().status().string("providerID", ""), server.get(Kind.NODE.key(claim.nodeName())));
        Unstructured adopted = withOwnHash(claim);
        if (node != null) {
            claimed.add(node.name());
            adopted = adopted.withStatus(adopted.status().with("nodeName", node.name()));
            adopted = claim.is(NodeClaim.LAUNCHED) ? adopted : NodeClaim.with(adopted, NodeClaim.LAUNCHED, world.now());
        } else if (!claim.is(NodeClaim.REGISTERED)) {
            // Its machine is on its way, and so is launched again with the labels that it has.
            adopted = NodeClaim.without(adopted, NodeClaim.LAUNCHED);
        }
        server.update(adopted);
    }

    /** The real hashes cannot be computed here, so a claim that agrees with its pool gets the hash of this model. */
    private Unstructured withOwnHash(NodeClaim claim) {
        NodePool pool = pools.get(claim.poolName());
        Unstructured object = claim.object();
        if (pool == null) {
            return object;
        }
        Object ofPool = pool.object.meta().annotations().get(KarpenterApi.HASH);
        Object ofClaim = object.meta().annotations().get(KarpenterApi.HASH);
        boolean outdated = ofPool != null && ofClaim != null && !ofPool.equals(ofClaim);
        return outdated || claim.reason(NodeClaim.DRIFTED).equals(ClaimConditions.POOL_DRIFTED)
                ? object
                : object.withMeta(object.meta().withAnnotation(KarpenterApi.HASH, pool.hash));
    }

    private void infer(Node node, NodePool pool) {
        long created = node.meta().creationTime();
        Fields labels = node.labels()
                .toFields()
                .without(List.of(Labels.HOSTNAME, KarpenterApi.REGISTERED_LABEL, KarpenterApi.INITIALIZED_LABEL));
        boolean nameIsFree = server.get(KarpenterApi.NODE_CLAIM.key(node.name())) == null;
        Owner owner = node.meta().owners().stream()
                .filter(each -> each.is(KarpenterApi.NODE_CLAIM))
                .findFirst()
                .orElse(null);
        Meta meta = pool.claimMeta()
                .withName("", owner != null ? owner.name() : nameIsFree ? node.name() : "")
                .withGenerateName(pool.name() + "-")
                .withLabels(Labels.of(labels))
                .withIdentity(owner == null ? "" : owner.uid(), created);
        Fields status = Fields.of(
                "nodeName", node.name(),
                "providerID", node.spec().string("providerID", Fleet.providerId(node.name())),
                "capacity", node.capacity().toFields(),
                "allocatable", node.allocatable().toFields());
        Unstructured claim = Unstructured.of(
                KarpenterApi.NODE_CLAIM,
                meta,
                Fields.of("apiVersion", KarpenterApi.VERSION, "spec", pool.claimSpec(), "status", status));
        claim = NodeClaim.with(NodeClaim.with(claim, NodeClaim.LAUNCHED, created), NodeClaim.REGISTERED, created);
        Labels marked = node.labels().with(KarpenterApi.REGISTERED_LABEL, "true");
        if (marked.has(KarpenterApi.INITIALIZED_LABEL)
                || (node.isReady() && !node.labels().has(KarpenterApi.REGISTERED_LABEL))) {
            claim = NodeClaim.with(claim, NodeClaim.INITIALIZED, created);
            marked = marked.with(KarpenterApi.INITIALIZED_LABEL, "true");
        }
        server.create(claim);
        Meta managed = node.meta().withLabels(marked);
        server.update(node.withMeta(node.isTerminating() ? managed : managed.withFinalizer(KarpenterApi.FINALIZER)));
    }
}
