package io.towtank.core.cloud;

import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiServer;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Node;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the instance types that a NodePool can launch. */
final class Catalogue {
    static final String NODE_POOL_LABEL = "karpenter.sh/nodepool";

    private final ApiServer server;
    private final List<InstanceType> declared;

    Catalogue(Setup setup) {
        server = setup.server();
        declared = setup.extensions(InstanceType.class);
    }

    List<InstanceType> instanceTypes(String nodeClassGroup) {
        return declared;
    }

    Stream<String> zones() {
        return declared.stream().flatMap(type -> type.offerings().stream()).map(Offering::zone);
    }

    boolean hasNodePool(String name) {
        return nodePool(name) != null;
    }

    private @Nullable ApiObject nodePool(String name) {
        return server.get(server.kind("karpenter.sh/v1", "NodePool").key("", name));
    }

    /** The price of the offering that the node's labels name, or 0. */
    double priceOf(Node node, String pool) {
        String provider = Objects.requireNonNull(nodePool(pool))
                .toFields()
                .object("spec")
                .object("template")
                .object("spec")
                .object("nodeClassRef")
                .string("group", "");
        return instanceTypes(provider).stream()
                .filter(type -> type.name().equals(node.labels().get(InstanceType.LABEL)))
                .flatMap(type -> type.offerings().stream())
                .filter(offering -> offering.zone().equals(NodeGroup.zoneOf(node))
                        && offering.capacityType().equals(node.labels().get(Offering.CAPACITY_TYPE)))
                .mapToDouble(Offering::price)
                .findFirst()
                .orElse(0);
    }
}
