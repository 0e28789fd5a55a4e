package io.towtank.core.cloud;

import java.util.LinkedHashMap;
import java.util.Map;

/** The machines that share a bill: those of a node group, or of a pool of the fleet. */
class MachinePool {
    final String name;
    final Map<String, VirtualMachine> vms = new LinkedHashMap<>();

    private double hoursOfEnded;
    private double costOfEnded;

    MachinePool(String name) {
        this.name = name;
    }

    void remove(VirtualMachine vm, long now) {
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
