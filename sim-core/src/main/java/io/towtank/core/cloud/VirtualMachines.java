package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.actor.Setup;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Range;
import io.towtank.core.kubelet.Kubelets;
import io.towtank.core.kubelet.Machines;
import io.towtank.core.kubelet.NodeBootstrap;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All machines of the cloud: it starts them, registers their nodes, and ends them. */
final class VirtualMachines {
    static final Taint NOT_READY = Taint.of(Taint.NOT_READY, Taint.Effect.NO_SCHEDULE);

    final ApiServer server;
    final ActorContext context;
    final Kubelets kubelets;
    final Stockouts stockouts = new Stockouts();

    private final boolean hasControllers;
    private final BiConsumer<VirtualMachine, Node> onRegistration;
    private final Map<String, VirtualMachine> byName = new LinkedHashMap<>();

    VirtualMachines(
            Setup setup, ActorContext context, Kubelets kubelets, BiConsumer<VirtualMachine, Node> onRegistration) {
        this.onRegistration = onRegistration;
        this.server = setup.server();
        this.context = context;
        this.kubelets = kubelets;
        this.hasControllers = setup.isListed("controllers");
    }

    @Nullable
    VirtualMachine get(String name) {
        return byName.get(name);
    }

    boolean has(VirtualMachine vm) {
        return vm.equals(byName.get(vm.name));
    }

    boolean isTaken(String name) {
        return byName.containsKey(name) || server.get(Kind.NODE.key(name)) != null;
    }

    /** Lists a machine that has been asked for. */
    VirtualMachine add(MachinePool pool, Node node, double price) {
        VirtualMachine vm = new VirtualMachine(pool, node, price, context.now());
        byName.put(vm.name, vm);
        pool.add(vm);
        return vm;
    }

    VirtualMachine addTo(InstanceGroup pool, String zone) {
        Node node = pool.bootstrap.template(nextMeta(pool, zone));
        return add(pool, node, pool.priceOf(node));
    }

    Meta nextMeta(InstanceGroup pool, String zone) {
        String name = pool.nextName();
        while (isTaken(name)) {
            name = pool.nextName();
        }
        return pool.metaOf(name, zone);
    }

    /** Lists the machine of a node that is in the API already. */
    void adopt(MachinePool pool, Node node, double price) {
        VirtualMachine vm = byName.containsKey(node.name()) ? byName.get(node.name()) : add(pool, node, price);
        if (!vm.registered) {
            vm.registered = true;
            vm.startedAt = vm.startedAt == Times.NEVER ? context.now() : vm.startedAt;
            onRegistration.accept(vm, node);
        }
    }

    void start(VirtualMachine vm, NodeBootstrap bootstrap, Range provisioning) {
        long time = provisioning.draw(context.random());
        long readyAt = context.now() + time;
        vm.startedAt = context.now();
        vm.timer = context.at(
                readyAt - Math.min(time, context.draw(Latencies.NODE_READY)), () -> register(vm, bootstrap, readyAt));
    }

    private void register(VirtualMachine vm, NodeBootstrap bootstrap, long readyAt) {
        Node node = bootstrap.registration(vm.node.meta(), Times.NEVER).withSpec(vm.node.spec());
        try {
            context.setCause(server.create(node.withTaint(NOT_READY)).meta().version());
        } catch (ApiException refusal) {
            context.finding("node-refused", "the node " + vm.name + " could not register: " + refusal.getMessage());
            return;
        }
        vm.registered = true;
        vm.timer = context.at(readyAt, bootstrap.boot(vm.name, hasControllers ? null : NOT_READY));
        onRegistration.accept(vm, node);
    }

    /** Stops the machines that are on their way and whose nodes would pass the test, and returns them. */
    List<VirtualMachine> abandon(Predicate<Node> lost) {
        List<VirtualMachine> abandoned = byName.values().stream()
                .filter(vm -> !vm.registered && vm.startedAt != Times.NEVER && lost.test(vm.node))
                .toList();
        for (VirtualMachine vm : abandoned) {
            vm.cancelTimers();
            vm.startedAt = Times.NEVER;
        }
        return abandoned;
    }

    /** Takes a machine off the list and off its bill, and leaves its node alone. */
    void forget(VirtualMachine vm) {
        byName.remove(vm.name);
        vm.pool.remove(vm, context.now());
        vm.cancelTimers();
    }

    /** Ends the machine of that name, if it is the cloud's, and deletes the node of that name, if there is one. */
    void terminate(String name) {
        VirtualMachine vm = byName.get(name);
        if (vm != null) {
            forget(vm);
        }
        Key<Node> key = Kind.NODE.key(name);
        if (server.get(key) != null) {
            server.delete(key, Deletion.DEFAULT);
            kubelets.sync(name);
        }
        if (server.get(key) != null) {
            context.service(Machines.class).fail(name);
        }
    }
}
