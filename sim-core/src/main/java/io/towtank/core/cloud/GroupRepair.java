package io.towtank.core.cloud;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps the node groups at their sizes: it replaces the machines that they lose, and those that stay dead. */
final class GroupRepair {
    private final VirtualMachines machines;
    private final ActorContext context;
    /** The replacements for which the cloud has had no machine so far. */
    private final List<VirtualMachine> owed = new ArrayList<>();

    private final Alarm stockoutEnd;

    GroupRepair(VirtualMachines machines) {
        this.machines = machines;
        this.context = machines.context;
        this.stockoutEnd = new Alarm(context, this::retry);
    }

    /** Ends a machine. If it is a group's, the group asks for another. */
    void lose(VirtualMachine vm) {
        machines.terminate(vm.name);
        if (vm.pool instanceof InstanceGroup pool && !vm.isReplaced) {
            vm.successor = replace(pool, vm);
        }
    }

    /** Asks for a machine in the place of that one. It counts towards the group's size even while it is out of stock. */
    VirtualMachine replace(InstanceGroup pool, VirtualMachine old) {
        VirtualMachine vm = machines.addTo(pool, old.zone());
        context.because(context.cause(), () -> {
            context.note(
                    vm.node.key(), () -> "requested of the node group " + pool.name + " in the place of " + old.name);
            if (!start(vm)) {
                context.note(vm.node.key(), () -> "waits, as its node group is out of stock");
                owe(vm);
            }
        });
        return vm;
    }

    /** Starts that machine of a group as soon as there is stock. */
    void owe(VirtualMachine vm) {
        if (!owed.contains(vm)) {
            owed.add(vm);
        }
        stockoutEnd.ringBy(machines.stockouts.nextEnd(context.now()));
    }

    void retry() {
        owed.removeIf(vm -> !machines.has(vm) || start(vm));
        if (!owed.isEmpty()) {
            stockoutEnd.ringBy(machines.stockouts.nextEnd(context.now()));
        }
    }

    /** Prefers the machine's own zone, and then the zone with the fewest machines. */
    private boolean start(VirtualMachine vm) {
        InstanceGroup pool = (InstanceGroup) vm.pool;
        Stream<String> others = pool.group.isZonal()
                ? Stream.empty()
                : pool.zones().stream().sorted(Comparator.comparingInt(pool::sizeIn));
        Optional<Node> node = Stream.concat(Stream.of(vm.zone()), others)
                .map(zone -> pool.bootstrap.template(pool.metaOf(vm.name, zone)))
                .filter(each -> machines.stockouts.delivers(pool.name, each, context.now()))
                .findFirst();
        node.ifPresent(chosen -> {
            pool.move(vm, chosen);
            machines.start(vm, pool.bootstrap, pool.group.provisioning());
        });
        return node.isPresent();
    }

    /** Times how long the machine's node has not been Ready, if its group repairs nodes. */
    void watch(VirtualMachine vm, Node node) {
        long limit = vm.pool instanceof InstanceGroup pool ? pool.group.repairAfter() : Times.FOREVER;
        if (limit == Times.FOREVER) {
            return;
        }
        boolean starting = vm.timer != null && vm.timer.isPending();
        if (node.isReady() && vm.repair != null) {
            vm.repair.cancel();
            vm.repair = null;
        } else if (!node.isReady() && !starting && vm.repair == null) {
            vm.repair = context.after(limit, () -> {
                context.note(
                        node.key(),
                        () -> "has not been Ready for " + Durations.format(limit) + ", so its node group replaces it");
                lose(vm);
            });
        }
    }
}
