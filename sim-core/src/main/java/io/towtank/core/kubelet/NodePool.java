package io.towtank.core.kubelet;

import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.engine.Timer;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node group in one simulation: what its nodes look like, which it has, and what they have cost. */
final class NodePool {
    private static final Fields DEFAULT_SIZE = Fields.of(Resources.CPU, "4", Resources.MEMORY, "16Gi");

    final NodeGroup group;
    final KubeletConfig config;
    final List<StaticManifest> staticPods = new ArrayList<>();
    final Map<String, Member> members = new LinkedHashMap<>();
    private final Fields labels;
    private final Fields spec;
    private final Fields resources;
    private int lastNumber;
    private int turn;
    private double hoursOfTheGone;

    /** One machine, from its request on. */
    static final class Member {
        final String name;
        final String zone;
        final long requestedAt;
        /** What comes next on its way to Ready. */
        @Nullable
        Timer timer;

        boolean registered;

        Member(String name, String zone, long requestedAt) {
            this.name = name;
            this.zone = zone;
            this.requestedAt = requestedAt;
        }

        double hoursUntil(long now) {
            return registered || timer != null ? (double) (now - requestedAt) / (double) Times.HOUR : 0;
        }
    }

    NodePool(NodeGroup group, Input clusterConfig, Reporter reporter) {
        this.group = group;
        Input input = group.input();
        ConfigFields.check(input.get("kubelet"), reporter);
        config = new KubeletConfig(clusterConfig, group);
        labels = Fields.builder()
                .put("kubernetes.io/arch", "amd64")
                .put("kubernetes.io/os", "linux")
                .putAll(input.get("labels").fields())
                .put(NodeGroup.LABEL, group.name())
                .build();
        List<Fields> taints = new ArrayList<>(config.taints);
        taints.addAll(input.fields().objects("taints"));
        spec = Fields.EMPTY.withUnlessZero("taints", taints);
        Fields capacity = canonical(input.get("capacity"));
        Fields allocatable = canonical(input.get("allocatable"));
        resources = config.withResources(Fields.of(
                "capacity",
                capacity,
                "allocatable",
                capacity.isEmpty() && allocatable.isEmpty() ? DEFAULT_SIZE : allocatable));
        Resources left = Resources.of(resources.object("allocatable"));
        for (Input pod : input.get("staticPods").elements()) {
            StaticManifest manifest = StaticManifest.of(pod.document(), reporter);
            if (staticPods.stream()
                    .anyMatch(other ->
                            other.template().key().equals(manifest.template().key()))) {
                throw pod.error("there is a static pod of that name already");
            }
            staticPods.add(manifest);
            left = left.minus(manifest.template().spec().requests());
            for (String resource : left.names()) {
                if (left.get(resource) < 0) {
                    throw pod.error("the group's nodes have too little " + resource + " for this static pod");
                }
            }
        }
    }

    private static Fields canonical(Input list) {
        Fields.Builder amounts = Fields.builder();
        list.entries().forEach((name, amount) -> {
            if (amount.quantity().signum() < 0) {
                throw amount.error("must not be negative");
            }
            amounts.put(name, amount.quantity().toString());
        });
        return amounts.build();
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

    /** A node with the given fields of its status, and those that tell its size. */
    Node node(String name, String zone, Fields status) {
        Labels own = Labels.of(labels.with(Labels.HOSTNAME, name).withUnlessZero(Labels.ZONE, zone));
        for (String label : group.zoneLabels()) {
            own = own.with(label, zone);
        }
        return Node.of(
                Meta.named("", name).withLabels(own),
                spec,
                Fields.builder().putAll(resources).putAll(status).build());
    }

    /** The machines that are on their way in that zone never come. */
    void abandonRequestsIn(String zone) {
        for (Member member : members.values()) {
            if (!member.registered && member.timer != null && member.zone.equals(zone)) {
                member.timer.cancel();
                member.timer = null;
            }
        }
    }

    void remove(String name, long now) {
        Member member = members.remove(name);
        if (member != null) {
            hoursOfTheGone += member.hoursUntil(now);
            if (member.timer != null) {
                member.timer.cancel();
            }
        }
    }

    double hoursUntil(long now) {
        double hours = hoursOfTheGone;
        for (Member member : members.values()) {
            hours += member.hoursUntil(now);
        }
        return hours;
    }
}
