package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeSelector;
import java.util.List;

/** The spec of a ResourceSlice, with its devices. */
final class Slice {
    final Fields spec;
    final String driver;
    final String pool;
    final long generation;
    final List<Device> devices;

    Slice(Fields spec) {
        this.spec = spec;
        driver = spec.string("driver", "");
        pool = spec.object("pool").string("name", "");
        generation = spec.object("pool").number("generation", 0);
        devices = spec.objects("devices").stream()
                .map(device -> new Device(this, device))
                .toList();
    }

    /** Empty unless the devices are local to one node. */
    String nodeName() {
        return spec.string("nodeName", "");
    }

    /** Whether a slice that is not local serves that node. */
    boolean reaches(Node node) {
        return spec.bool("allNodes", false)
                || NodeSelector.of(spec.object("nodeSelector")).matches(node);
    }
}
