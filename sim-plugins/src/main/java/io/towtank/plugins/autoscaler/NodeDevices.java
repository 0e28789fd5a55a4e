package io.towtank.plugins.autoscaler;

import io.towtank.core.api.View;
import io.towtank.core.cloud.DeviceDrivers;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.LocalSlices;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.devices.Claims;
import io.towtank.plugins.devices.DeviceId;
import io.towtank.plugins.devices.Devices;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The autoscaler's view of Dynamic Resource Allocation. The sandbox's filters do the allocating. */
final class NodeDevices {
    private final AutoscalingContext context;
    private final View<Unstructured> claims;
    private final View.Index<String, Unstructured> slicesByNode;

    /** The share of a pool's devices that the pods of its node hold. */
    record PoolUsage(String pool, double share) {}

    NodeDevices(AutoscalingContext context) {
        this.context = context;
        claims = context.actor.view(Kind.RESOURCE_CLAIM);
        slicesByNode = context.actor
                .view(Kind.RESOURCE_SLICE)
                .index(slice -> slice.spec().string("nodeName"));
    }

    /** Reports the nodes whose usage a change may alter. */
    void watch(Consumer<String> nodeChanged) {
        View<Pod> pods = context.actor.view(Kind.POD);
        context.actor
                .view(Kind.RESOURCE_SLICE)
                .onChange((before, after) -> nodeChanged.accept(Objects.requireNonNull(after != null ? after : before)
                        .spec()
                        .string("nodeName", "")));
        claims.onChange((before, after) -> {
            context.clusterChanged();
            for (Fields consumer : after == null ? List.<Fields>of() : Claims.consumers(after)) {
                Pod pod = after == null ? null : pods.get(Kind.POD.key(after.namespace(), consumer.string("name", "")));
                if (pod != null && pod.isBound()) {
                    nodeChanged.accept(pod.nodeName());
                }
            }
        });
    }

    /** The template node with the devices that a new node of that group will have. */
    Node equip(Node template, String group) {
        return context.options.countsDevices
                ? LocalSlices.expecting(
                        template, context.actor.service(DeviceDrivers.class).slicesOf(group))
                : template;
    }

    /** Null for a node without devices of its own. */
    @Nullable
    PoolUsage fullestPool(NodeInfo node) {
        if (!context.options.countsDevices || slicesByNode.count(node.name()) == 0) {
            return null;
        }
        Set<DeviceId> held = new HashSet<>();
        for (Pod pod : node.pods()) {
            for (PodClaim entry : PodClaim.of(pod)) {
                Unstructured claim = entry.claim() == null ? null : claims.get(entry.claim());
                held.addAll(claim == null ? List.of() : Claims.heldDevices(claim));
            }
        }
        Map<String, Double> shares = slicesByNode.get(node.name()).stream()
                .flatMap(slice -> Devices.in(slice).stream())
                .distinct()
                .collect(Collectors.groupingBy(
                        id -> id.driver() + "/" + id.pool(),
                        TreeMap::new,
                        Collectors.averagingInt(id -> held.contains(id) ? 1 : 0)));
        return shares.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(pool -> new PoolUsage(pool.getKey(), pool.getValue()))
                .orElse(null);
    }
}
