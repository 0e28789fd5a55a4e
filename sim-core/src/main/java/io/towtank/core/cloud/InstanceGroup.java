package io.towtank.core.cloud;

import io.towtank.core.kubelet.NodeBootstrap;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A node group in one simulation: what its nodes look like, and which it has. */
final class InstanceGroup extends MachinePool {
    private static final Pattern EC2_NAME = Pattern.compile("[a-z][-a-z0-9]*\\.[-a-z0-9]+");

    final NodeGroup group;
    final NodeBootstrap bootstrap;

    private final Fields labels;
    private final Map<String, Double> listPrices = new HashMap<>();
    /** The price of its first node, which stands for new ones if its types are mixed. */
    private double firstPrice;

    private int lastNumber;
    private int turn;

    InstanceGroup(NodeGroup group, NodeBootstrap bootstrap) {
        super(group.name());
        this.group = group;
        this.bootstrap = bootstrap;
        labels = Fields.builder()
                .put("kubernetes.io/arch", "amd64")
                .put("kubernetes.io/os", "linux")
                .putAll(group.input().get("labels").fields())
                .put(NodeGroup.LABEL, group.name())
                .build();
    }

    /** The group's zones; for a group without any, one that is empty. */
    List<String> zones() {
        return group.zones().isEmpty() ? List.of(labels.string(Labels.ZONE, "")) : group.zones();
    }

    /** That zone, which must be the group's; or all its zones for an empty one. */
    List<String> zones(String only) {
        if (!only.isEmpty() && !zones().contains(only)) {
            throw new BadInputException(Words.unknown("zone", only, zones()));
        }
        return only.isEmpty() ? zones() : List.of(only);
    }

    String nextZone() {
        String zone = zones().get(turn);
        turn = (turn + 1) % zones().size();
        return zone;
    }

    /** The group's own price, or else AWS's for the node's instance type. */
    double priceOf(Node node) {
        if (group.input().has("price")) {
            return group.price();
        }
        String type = node.labels().get(InstanceType.LABEL);
        if (type == null || !EC2_NAME.matcher(type).matches()) {
            return firstPrice;
        }
        double price =
                listPrices.computeIfAbsent(type, AwsTable::priceOf) * (Offering.isSpot(node) ? Offering.SPOT_SHARE : 1);
        firstPrice = firstPrice == 0 ? price : firstPrice;
        return price;
    }

    String nextName() {
        return name + "-" + ++lastNumber;
    }

    Node template(String zone) {
        return bootstrap.template(metaOf(name + "-template", zone));
    }

    Meta metaOf(String node, String zone) {
        Fields own =
                Fields.builder().putAll(labels).putAll(group.labelsIn(zone)).build();
        return Meta.named("", node)
                .withLabels(Labels.of(own.with(Labels.HOSTNAME, node).withUnlessZero(Labels.ZONE, zone)));
    }
}
