package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.gaps.AddOns;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The NodePools, each with its node class and the instance types of its provider. */
final class NodePools {
    private static final List<String> FIELDS = List.of("template", "disruption", "limits", "weight");
    private static final List<String> PROVIDER_DOMAINS = List.of(
            "karpenter.k8s.aws/",
            "karpenter.azure.com/",
            "eks.amazonaws.com/",
            "topology.k8s.aws/",
            "topology.ebs.csi.aws.com/",
            "topology.disk.csi.azure.com/");

    private final Cluster cluster;
    private final BiFunction<String, String, Kind<?>> kinds;
    private final Consumer<String> onChange;
    private final Map<String, NodePool> byName = new TreeMap<>();
    private final Map<String, Catalogue> catalogues = new HashMap<>();
    private final IdentityHashMap<List<InstanceType>, Catalogue> byTypes = new IdentityHashMap<>();
    private final Set<Kind<?>> watchedClasses = new HashSet<>();

    /** @param onChange gets the name of each pool that has changed or is gone */
    NodePools(Cluster cluster, BiFunction<String, String, Kind<?>> kinds, Consumer<String> onChange) {
        this.cluster = cluster;
        this.kinds = kinds;
        this.onChange = onChange;
    }

    void watch() {
        cluster.context.view(KarpenterApi.NODE_POOL).onChange((before, after) -> {
            if (after != null && KarpenterApi.isV1(after)) {
                read(after);
            } else if (after != null) {
                reportGap(after.key(), "only " + KarpenterApi.VERSION + " is modelled, so it adds and removes no node");
            } else if (before != null) {
                byName.remove(before.name());
                catalogues.remove(before.name());
                onChange.accept(before.name());
            }
        });
    }

    private void read(Unstructured object) {
        Key<?> nodeClass = NodePool.nodeClassOf(object, kinds);
        NodePool pool = new NodePool(object, find(nodeClass));
        byName.put(pool.name(), pool);
        catalogues.put(
                pool.name(),
                byTypes.computeIfAbsent(
                        cluster.fleet.instanceTypes(object), types -> new Catalogue(types, cluster.unavailable)));
        review(pool);
        onChange.accept(pool.name());
        if (watchedClasses.add(nodeClass.kind())) {
            cluster.context.view(nodeClass.kind()).onChange((before, after) -> {
                if (after != null) {
                    nodeClassChanged(before, after);
                }
            });
        }
    }

    private <T extends ApiObject> @Nullable T find(Key<T> key) {
        return cluster.context.view(key.kind()).get(key);
    }

    private void nodeClassChanged(@Nullable ApiObject before, ApiObject after) {
        if (before != null && !subnets(before).equals(subnets(after))) {
            reportGap(after.key(), "which nodes drift when its subnets change is not modelled");
        }
        for (NodePool pool : List.copyOf(byName.values())) {
            if (NodePool.nodeClassOf(pool.object, kinds).equals(after.key())) {
                read(pool.object);
            }
        }
    }

    private static List<?> subnets(ApiObject nodeClass) {
        return nodeClass.toFields().object("spec").list(NodePool.SUBNETS);
    }

    private void review(NodePool pool) {
        Key<?> key = pool.object.key();
        for (String field : pool.object.spec().keys()) {
            if (!FIELDS.contains(field)) {
                reportGap(key, "spec." + field + " is not modelled");
            }
        }
        if (pool.limits.containsKey("nodes")) {
            reportGap(key, "a limit on nodes is not modelled");
        }
        if (pool.consolidationPolicy.equals(NodePool.BALANCED)) {
            reportGap(key, "the policy Balanced is not modelled, so only its empty nodes are removed");
        }
        if (pool.template.requirements().get(Offering.CAPACITY_TYPE).equals(ValueSet.in(List.of("reserved")))) {
            reportGap(key, "reserved capacity is not modelled, so it launches nothing");
        }
        for (String label : pool.template.requirements().keys()) {
            if (isUnknownToCatalogue(label)) {
                reportGap(key, "it selects on " + label + ", which the instance types here lack");
            }
        }
    }

    /** Whether a provider would set that label, and no pool's template or instance types do here. */
    boolean isUnknownToCatalogue(String label) {
        return PROVIDER_DOMAINS.stream().anyMatch(label::startsWith)
                && byName.values().stream()
                        .noneMatch(pool ->
                                pool.labels.has(label) || catalogueOf(pool).decides(label));
    }

    private void reportGap(Key<?> key, String text) {
        cluster.context.report(AddOns.KARPENTER.about(key, text).affectingAll());
    }

    @Nullable
    NodePool get(String name) {
        return byName.get(name);
    }

    Collection<NodePool> all() {
        return byName.values();
    }

    Catalogue catalogueOf(NodePool pool) {
        return Objects.requireNonNull(catalogues.get(pool.name()));
    }
}
