package io.towtank.scenarios.explore;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Gpus;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.plugins.devices.Devices;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The requested share of each extended resource, and the allocated share of the devices in ResourceSlices. */
final class DeviceUtilization {
    private final Map<String, Utilization> byResource = new TreeMap<>();
    private final TimeIntegral deviceShare = new TimeIntegral();
    private long published;
    private long allocated;

    /** Takes a change to an object of any kind. */
    void fold(long time, @Nullable ApiObject before, ApiObject object, boolean removed) {
        if (object instanceof Pod pod) {
            track(pod.spec().requests());
            byResource.values().forEach(each -> each.replace(time, (Pod) before, removed ? null : pod));
        } else if (object instanceof Node node) {
            track(node.allocatable());
            byResource.values().forEach(each -> each.update(time, node, removed));
        } else if (object.kind().equals(Kind.RESOURCE_SLICE) || object.kind().equals(Kind.RESOURCE_CLAIM)) {
            int more = (removed ? 0 : Devices.in(object).size())
                    - (before == null ? 0 : Devices.in(before).size());
            published += object.kind().equals(Kind.RESOURCE_SLICE) ? more : 0;
            allocated += object.kind().equals(Kind.RESOURCE_CLAIM) ? more : 0;
            deviceShare.set(time, published == 0 ? Double.NaN : (double) allocated / published);
        }
    }

    private void track(Resources resources) {
        for (String name : resources.otherNames()) {
            if (Resources.isExtended(name)) {
                byResource.computeIfAbsent(name, unseen -> new Utilization(amounts -> amounts.get(name)));
            }
        }
    }

    /** The highest average share among the resources that are GPUs, or among those that are not. */
    double highestShare(boolean ofGpus, long end) {
        return byResource.entrySet().stream()
                .filter(each -> Gpus.RESOURCES.contains(each.getKey()) == ofGpus)
                .mapToDouble(each -> each.getValue().share(end))
                .filter(share -> !Double.isNaN(share))
                .max()
                .orElse(Double.NaN);
    }

    double deviceShare(long end) {
        return deviceShare.average(end);
    }
}
