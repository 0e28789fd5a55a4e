package io.towtank.core.kubelet;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the kubelets of one node group start: the node that they register, and their static pods. */
public final class NodeBootstrap {
    private static final Fields DEFAULT_SIZE = Fields.of(
            Resources.CPU, "4", Resources.MEMORY, "16Gi", Resources.EPHEMERAL_STORAGE, NodeGroup.DEFAULT_DISK);

    private final MachineManager machines;
    private final KubeletEnvironment shared;
    private final String group;
    private final KubeletConfig config;
    private final Fields spec;
    private final Fields resources;
    private final List<StaticManifest> staticPods = new ArrayList<>();

    NodeBootstrap(MachineManager machines, KubeletEnvironment shared, Input clusterConfig, NodeGroup group) {
        this.machines = machines;
        this.shared = shared;
        this.group = group.name();
        Input input = group.input();
        ConfigFields.check(input.get("kubelet"), shared.world);
        config = new KubeletConfig(clusterConfig, group);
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
            StaticManifest manifest = StaticManifest.of(pod.document(), shared.world);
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
        list.entries()
                .forEach((name, amount) ->
                        amounts.put(name, amount.nonNegativeQuantity().toString()));
        return amounts.build();
    }

    /** Gives these settings to the kubelets of the group's nodes from now on. */
    public void activate() {
        machines.configure(group, config);
    }

    /** Returns a Ready node without addresses. */
    public Node template(Meta meta) {
        return node(meta, NodeStatus.fresh(true, shared.world.now()).into(Fields.EMPTY));
    }

    /** Returns the node that a kubelet registers. It is Ready since that time, or not Ready for {@link Times#NEVER}. */
    public Node registration(Meta meta, long readySince) {
        long now = shared.world.now();
        Conditions conditions =
                readySince == Times.NEVER ? NodeStatus.fresh(false, now) : NodeStatus.readySince(readySince, now);
        List<Fields> addresses = List.of(
                Fields.of("type", "InternalIP", "address", shared.nextHostAddress()),
                Fields.of("type", "Hostname", "address", meta.name()));
        return node(meta, conditions.into(Fields.EMPTY).with("addresses", addresses));
    }

    private Node node(Meta meta, Fields status) {
        return Node.of(
                meta, spec, Fields.builder().putAll(resources).putAll(status).build());
    }

    public List<Pod> mirrorPods(Node node) {
        return staticPods.stream()
                .map(manifest -> StaticManifest.mirrorOf(manifest.on(node.name(), shared.world.now()), node))
                .toList();
    }

    /** Creates the missing mirror pods of a node that is Ready from the start, already Running. */
    public void createMirrorPods(Node node) {
        for (Pod mirror : mirrorPods(node)) {
            if (shared.server.get(mirror.key()) == null) {
                Pod created = shared.server.create(mirror);
                Fields addresses =
                        StatusWriter.addresses(created, NodeStatus.hostAddresses(node), shared.nextPodAddress());
                shared.server.patch(created, StatusUpdate.running(created.spec(), shared.world.now(), addresses));
            }
        }
    }

    /** Starts the kubelet of a new node, and returns the action that reports it Ready and removes that taint. */
    public Runnable boot(String node, @Nullable Taint untilReady) {
        Machine machine = Objects.requireNonNull(machines.find(node));
        staticPods.forEach(manifest -> machines.addStaticPod(machine, manifest));
        return () -> {
            if (machine.equals(machines.find(node))) {
                machine.becomeReady(untilReady);
            }
        };
    }
}
