package io.towtank.scenarios.whatif;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the nodes that could trade names without anything in the cluster noticing: they are alike, hold like pods of the
 * same owners, and nothing singles either out by name. Losing one then has the same effect as losing the other,
 * apart from chance.
 */
final class EquivalentNodes {
    /** These kinds name a node only to report on it. */
    private static final List<Kind<?>> REPORTS =
            List.of(Kind.POD, Kind.NODE, Kind.LEASE, Kind.CSI_NODE, Kind.ENDPOINT_SLICE);

    private final ApiServer server;
    private final Set<String> names = new HashSet<>();
    private final Set<String> referencedByName = new HashSet<>();
    private final Map<String, Map<List<?>, Integer>> podsByNode = new HashMap<>();

    private EquivalentNodes(ApiServer server) {
        this.server = server;
    }

    /** Maps each node to the first earlier node that is equivalent, if there is one. */
    static Map<String, String> in(ApiServer server) {
        return new EquivalentNodes(server).find();
    }

    private Map<String, String> find() {
        List<Node> nodes = server.list(Kind.NODE);
        for (Node node : nodes) {
            names.add(node.name());
            if (!hostname(node).equals(node.name()) && !names.add(hostname(node))) {
                referencedByName.add(hostname(node));
            }
        }
        for (Kind<?> kind : server.kinds()) {
            for (ApiObject object : REPORTS.contains(kind) ? List.<ApiObject>of() : server.list(kind)) {
                findNames(((Unstructured) object).body().without("status"));
            }
        }
        server.list(Kind.POD).forEach(this::add);
        Map<List<?>, String> firsts = new HashMap<>();
        Map<String, String> equivalents = new LinkedHashMap<>();
        for (Node node : nodes) {
            if (!referencedByName.contains(node.name()) && !referencedByName.contains(hostname(node))) {
                String first = firsts.putIfAbsent(signature(node), node.name());
                if (first != null) {
                    equivalents.put(node.name(), first);
                }
            }
        }
        return equivalents;
    }

    private static String hostname(Node node) {
        return node.labels().toFields().string(Labels.HOSTNAME, node.name());
    }

    private void findNames(Object value) {
        if (value instanceof Fields fields) {
            fields.forEach((key, inner) -> findNames(inner));
        } else if (value instanceof List<?> list) {
            list.forEach(this::findNames);
        } else if (value instanceof String text && names.contains(text)) {
            referencedByName.add(text);
        }
    }

    private void add(Pod pod) {
        Fields spec = pod.specFields();
        Fields affinity = spec.object("affinity");
        if (pod.isControlledBy(Kind.DAEMON_SET) && pod.isBound()) {
            affinity = affinity.without("nodeAffinity");
        }
        findNames(List.of(affinity, spec.object("nodeSelector"), pod.status().nominatedNodeName()));
        Owner owner = pod.meta().controller();
        boolean replica = owner != null
                && !owner.is(Kind.STATEFUL_SET)
                && pod.claimNames().isEmpty()
                && !PodClaim.anyIn(pod);
        // A dump's pods differ in the name of their token's volume, so only the relevant fields are compared.
        List<?> signature = Arrays.asList(
                pod.isMirror() ? pod.namespace() : replica && owner != null ? owner : pod.key(),
                pod.labels(),
                activeAnnotations(pod.meta().annotations()),
                pod.phase(),
                pod.isReady(),
                pod.isTerminating(),
                pod.meta().finalizers(),
                pod.spec().requests(),
                pod.spec().qosClass(),
                pod.spec().priority(),
                pod.spec().hostPorts(),
                pod.spec().gracePeriodSeconds(),
                pod.spec().volumes().stream()
                        .map(volume -> volume.without("name"))
                        .toList(),
                spec.list("tolerations"),
                affinity);
        podsByNode.computeIfAbsent(pod.nodeName(), node -> new HashMap<>()).merge(signature, 1, Integer::sum);
    }

    private List<?> signature(Node node) {
        Unstructured storage = server.get(Kind.CSI_NODE.key(node.name()));
        List<Fields> drivers =
                new ArrayList<>(storage == null ? List.of() : storage.spec().objects("drivers"));
        drivers.replaceAll(driver -> driver.without("nodeID"));
        return List.of(
                node.labels().with(Labels.HOSTNAME, node.labels().has(Labels.HOSTNAME) ? "" : null),
                activeAnnotations(node.meta().annotations()),
                node.taints(),
                node.isUnschedulable(),
                node.allocatable(),
                node.capacity(),
                node.conditions().all().stream()
                        .map(condition -> condition.type() + "=" + condition.status())
                        .toList(),
                node.status().list("images"),
                drivers,
                podsByNode.getOrDefault(node.name(), Map.of()));
    }

    /** The annotations that a simulated component obeys. */
    private static Fields activeAnnotations(Fields annotations) {
        Fields.Builder kept = Fields.builder();
        annotations.forEach((key, value) -> {
            if (key.startsWith("towtank/")
                    || key.startsWith("cluster-autoscaler.")
                    || key.startsWith("descheduler.")
                    || key.startsWith("controller.kubernetes.io/")) {
                kept.put(key, value);
            }
        });
        return kept.build();
    }
}
