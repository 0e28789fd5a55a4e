package io.towtank.core.cloud;

import io.towtank.core.engine.Timer;
import io.towtank.core.kubelet.NodeBootstrap;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node group in one simulation: what its nodes look like, which it has, and what they have cost. */
final class InstanceGroup {

    final NodeGroup group;
    final NodeBootstrap bootstrap;
    final Map<String, VirtualMachine> vms = new LinkedHashMap<>();
    private final Fields labels;

    private int lastNumber;
    private int turn;
    private double hoursOfDeleted;

    /** One machine, from its request on. */
    static final class VirtualMachine {
        final String name;
        final String zone;
        final long requestedAt;
        /** What comes next on its way to Ready. */
        @Nullable
        Timer timer;

        boolean registered;

        VirtualMachine(String name, String zone, long requestedAt) {
            this.name = name;
            this.zone = zone;
            this.requestedAt = requestedAt;
        }

        double hoursUntil(long now) {
            return registered || timer != null ? (double) (now - requestedAt) / (double) Times.HOUR : 0;
        }
    }

    InstanceGroup(NodeGroup group, NodeBootstrap bootstrap) {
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

    String nextZone() {
        String zone = zones().get(turn);
        turn = (turn + 1) % zones().size();
        return zone;
    }

    String nextName() {
        return group.name() + "-" + ++lastNumber;
    }

    Node template(String zone) {
        return bootstrap.template(metaOf(group.name() + "-template", zone));
    }

    Meta metaOf(String name, String zone) {
        Labels own = Labels.of(labels.with(Labels.HOSTNAME, name).withUnlessZero(Labels.ZONE, zone));
        for (String label : group.zoneLabels()) {
            own = own.with(label, zone);
        }
        return Meta.named("", name).withLabels(own);
    }

    /** The machines that are on their way in that zone never come. */
    void abandonRequestsIn(String zone) {
        for (VirtualMachine vm : vms.values()) {
            if (!vm.registered && vm.timer != null && vm.zone.equals(zone)) {
                vm.timer.cancel();
                vm.timer = null;
            }
        }
    }

    void remove(String name, long now) {
        VirtualMachine vm = vms.remove(name);
        if (vm != null) {
            hoursOfDeleted += vm.hoursUntil(now);
            if (vm.timer != null) {
                vm.timer.cancel();
            }
        }
    }

    double hoursUntil(long now) {
        double hours = hoursOfDeleted;
        for (VirtualMachine vm : vms.values()) {
            hours += vm.hoursUntil(now);
        }
        return hours;
    }
}
