package io.towtank.core.cloud;

import io.towtank.core.kubelet.NodeBootstrap;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.text.Words;
import java.util.List;

/** A node group in one simulation: what its nodes look like, and which it has. */
final class InstanceGroup extends MachinePool {
    final NodeGroup group;
    final NodeBootstrap bootstrap;

    private final Fields labels;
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
