package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.runtime.Listeners;
import io.towtank.core.kubelet.NodeBootstrap;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Launches machines one by one, and bills them by their offerings. */
final class FleetProvider implements Fleet {
    final Listeners<Interruption> listeners = new Listeners<>();

    private final VirtualMachines machines;
    private final InstanceGroups groups;
    private final Catalogue catalogue;
    private final ActorContext context;
    private final Map<String, MachinePool> pools = new LinkedHashMap<>();
    private final Map<List<Resources>, NodeBootstrap> bootstraps = new HashMap<>();

    FleetProvider(VirtualMachines machines, InstanceGroups groups, Catalogue catalogue) {
        this.machines = machines;
        this.groups = groups;
        this.catalogue = catalogue;
        this.context = machines.context;
    }

    /** Takes over the given nodes of the given NodePools. */
    void adopt(List<Node> nodes) {
        Map<String, Unstructured> nodePools = new HashMap<>();
        catalogue.nodePools().forEach(pool -> nodePools.put(pool.name(), pool));
        for (Node node : nodes) {
            Unstructured pool = nodePools.get(node.labels().get(Catalogue.NODE_POOL_LABEL));
            if (pool != null) {
                machines.adopt(
                        pools.computeIfAbsent(pool.name(), MachinePool::new), node, catalogue.priceOf(node, pool));
            }
        }
    }

    @Override
    public List<InstanceType> instanceTypes(Unstructured nodePool) {
        return catalogue.instanceTypes(nodePool);
    }

    @Override
    public Answer launch(Launch launch) {
        if (machines.isTaken(launch.name())) {
            throw new IllegalArgumentException("there is a machine named " + launch.name() + " already");
        }
        NodeBootstrap bootstrap = bootstrapOf(launch.type());
        Node node = nodeOf(launch, bootstrap);
        Stockouts stockouts = machines.stockouts;
        if (stockouts.refuses(launch.pool(), node, context.now())) {
            return stockouts.refusesForGood(launch.pool(), node) ? Answer.OUT_OF_STOCK_FOR_GOOD : Answer.OUT_OF_STOCK;
        }
        Offering offering = launch.offering();
        VirtualMachine vm =
                machines.add(pools.computeIfAbsent(launch.pool(), MachinePool::new), node, offering.price());
        boolean lost = stockouts.loses(launch.pool(), node, context.now());
        String type = launch.type().name();
        context.because(context.cause(), () -> {
            context.note(
                    node.key(),
                    () -> "launched as " + type + ", " + offering.capacityType() + ", in the zone " + offering.zone()
                            + (lost ? ", which is out of stock" : ""));
            if (!lost) {
                machines.start(vm, bootstrap, launch.provisioning());
            }
        });
        return Answer.LAUNCHED;
    }

    private NodeBootstrap bootstrapOf(InstanceType type) {
        return bootstraps.computeIfAbsent(List.of(type.capacity(), type.allocatable()), shape -> {
            Fields group = Fields.of(
                    "name",
                    "fleet",
                    "capacity",
                    type.capacity().toFields(),
                    "allocatable",
                    type.allocatable().toFields());
            return machines.kubelets.bootstrap(NodeGroup.of(Input.of(group, "instance type " + type.name())));
        });
    }

    private static Node nodeOf(Launch launch, NodeBootstrap bootstrap) {
        Fields labels = Fields.builder()
                .putAll(launch.type().labels().toFields())
                .putAll(launch.offering().labels().toFields())
                .putAll(launch.labels().toFields())
                .put(Labels.HOSTNAME, launch.name())
                .build();
        Node node = bootstrap.template(Meta.named("", launch.name()).withLabels(Labels.of(labels)));
        for (Taint taint : launch.taints()) {
            node = node.withTaint(taint);
        }
        return node.withSpec(node.spec().with("providerID", Fleet.providerId(launch.name())));
    }

    @Override
    public boolean exists(String machine) {
        return machines.get(machine) != null;
    }

    @Override
    public void terminate(String machine) {
        machines.terminate(machine);
    }

    @Override
    public void onInterruption(ActorContext listener, Consumer<Interruption> action) {
        listeners.add(listener, action);
    }

    @Override
    public List<Bill> bills() {
        return Stream.concat(groups.pools().stream(), pools.values().stream())
                .map(pool -> pool.billUntil(context.now()))
                .toList();
    }
}
