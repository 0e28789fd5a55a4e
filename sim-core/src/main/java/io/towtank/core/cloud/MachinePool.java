package io.towtank.core.cloud;

import io.towtank.core.model.Node;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The machines that share a bill: those of a node group, or of a pool of the fleet. */
class MachinePool {
    final String name;
    final Map<String, VirtualMachine> vms = new LinkedHashMap<>();

    private final Map<String, Integer> sizeByZone = new HashMap<>();
    private double hoursOfEnded;
    private double costOfEnded;

    MachinePool(String name) {
        this.name = name;
    }

    void add(VirtualMachine vm) {
        vms.put(vm.name, vm);
        sizeByZone.merge(vm.zone(), 1, Integer::sum);
    }

    /** Gives a machine that has not started another node, which may be in another zone. */
    void move(VirtualMachine vm, Node node) {
        sizeByZone.merge(vm.zone(), -1, Integer::sum);
        vm.node = node;
        add(vm);
    }

    int sizeIn(String zone) {
        return sizeByZone.getOrDefault(zone, 0);
    }

    void remove(VirtualMachine vm, long now) {
        sizeByZone.merge(vm.zone(), -1, Integer::sum);
        vms.remove(vm.name);
        hoursOfEnded += vm.hoursUntil(now);
        costOfEnded += vm.hoursUntil(now) * vm.price;
    }

    Fleet.Bill billUntil(long now) {
        double hours = hoursOfEnded;
        double cost = costOfEnded;
        for (VirtualMachine vm : vms.values()) {
            hours += vm.hoursUntil(now);
            cost += vm.hoursUntil(now) * vm.price;
        }
        return new Fleet.Bill(name, vms.size(), hours, cost);
    }
}
