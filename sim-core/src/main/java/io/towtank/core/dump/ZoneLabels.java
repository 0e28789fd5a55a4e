package io.towtank.core.dump;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The labels that a node has because of its zone, such as {@code topology.k8s.aws/zone-id}. */
public final class ZoneLabels {
    private static final String ENI_CONFIG = "k8s.amazonaws.com/eniConfig";

    /** The keys whose value is always the name of the zone. */
    private final Set<String> names = new TreeSet<>();
    /** The other keys' values in each zone. */
    private final Map<String, Fields> byZone = new HashMap<>();

    private final Set<String> keys = new TreeSet<>();

    /** Learns from the nodes each label that is called after zones, and is the same throughout each zone. */
    public ZoneLabels(List<Node> nodes) {
        Set<String> varying = new HashSet<>();
        Set<String> others = new HashSet<>();
        for (Node node : nodes) {
            String zone = NodeGroup.zoneOf(node);
            if (zone == null) {
                continue;
            }
            node.labels().forEach((key, value) -> {
                if (key.contains("zone") || key.endsWith("/region") || key.equals(ENI_CONFIG)) {
                    Fields known = byZone.getOrDefault(zone, Fields.EMPTY);
                    keys.add(key);
                    if (!known.string(key, value).equals(value)) {
                        varying.add(key);
                    }
                    if (!value.equals(zone)) {
                        others.add(key);
                    }
                    byZone.put(zone, known.withDefault(key, value));
                }
            });
        }
        keys.removeAll(varying);
        keys.stream().filter(key -> !others.contains(key)).forEach(names::add);
    }

    public boolean has(String key) {
        return keys.contains(key);
    }

    /** Those that are known for that zone, and whose keys are wanted. */
    public Fields in(String zone, Predicate<String> wanted) {
        Fields known = byZone.getOrDefault(zone, Fields.EMPTY);
        Fields.Builder labels = Fields.builder();
        for (String key : keys) {
            String value = names.contains(key) ? zone : known.string(key);
            if (value != null && wanted.test(key)) {
                labels.put(key, value);
            }
        }
        return labels.build();
    }
}
