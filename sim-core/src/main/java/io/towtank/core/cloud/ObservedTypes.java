package io.towtank.core.cloud;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Gpus;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;

/** The instance types that a dump's nodes show, for a provider without a packaged table. */
final class ObservedTypes {
    // A dump has no prices. These rates for an hour keep the order of the sizes.
    private static final double CORE_PRICE = 0.03;
    private static final double GIBIBYTE_PRICE = 0.004;
    private static final double GPU_PRICE = 1;

    private ObservedTypes() {}

    /** Each type takes the labels of that API group from its nodes, and the offerings from its estimated price. */
    static List<InstanceType> among(List<Node> nodes, String group, DoubleFunction<List<Offering>> offerings) {
        Map<String, InstanceType> types = new TreeMap<>();
        for (Node node : nodes) {
            String name = node.labels().get(InstanceType.LABEL);
            InstanceType known = name == null ? null : types.get(name);
            if (name != null && (known == null || Gpus.count(node.allocatable()) > Gpus.count(known.allocatable()))) {
                Resources capacity = node.capacity();
                double price = CORE_PRICE * (double) capacity.cpu() / 1000
                        + GIBIBYTE_PRICE * (double) capacity.memory() / (1 << 30)
                        + GPU_PRICE * (double) Gpus.count(capacity);
                types.put(
                        name,
                        new InstanceType(
                                name, capacity, node.allocatable(), labelsOf(node, group), offerings.apply(price)));
            }
        }
        return List.copyOf(types.values());
    }

    private static Labels labelsOf(Node node, String group) {
        Fields.Builder labels = Fields.builder();
        node.labels().forEach((key, value) -> {
            if (key.equals("kubernetes.io/arch")
                    || key.equals("kubernetes.io/os")
                    || key.startsWith(group + "/sku-")
                    || key.startsWith(group + "/instance-")) {
                labels.put(key, value);
            }
        });
        return Labels.of(labels.build());
    }
}
