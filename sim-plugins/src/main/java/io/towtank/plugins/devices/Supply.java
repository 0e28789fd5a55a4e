package io.towtank.plugins.devices;

import io.towtank.core.model.Counts;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The devices of the cluster that match one request, and how many of them are free. */
final class Supply {
    private final DeviceRequest request;
    private final Map<DeviceId, Integer> matching = new HashMap<>();
    private int total;
    private int free;

    Supply(Demand demand, Collection<Device> devices, Predicate<DeviceId> isTaken) {
        request = demand.request();
        for (Device device : devices) {
            if (demand.test(device).matches()) {
                Counts.add(matching, device.id, 1);
                total++;
                free += isTaken.test(device.id) ? 0 : 1;
            }
        }
    }

    void setTaken(DeviceId id, boolean taken) {
        free += (taken ? -1 : 1) * matching.getOrDefault(id, 0);
    }

    String describe() {
        return "request " + request.name() + " wants "
                + (request.wantsAll() ? "all" : String.valueOf(request.count())) + " of class "
                + request.className() + ": the cluster has " + total + " matching, " + free + " free";
    }
}
