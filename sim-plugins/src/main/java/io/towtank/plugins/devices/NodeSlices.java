package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import java.util.List;

/** The slices that are local to a node, as a pattern for other nodes. */
public final class NodeSlices {
    private static final String EXPECTED = "expectedResourceSlices";

    private NodeSlices() {}

    /** A template node for a sandbox. It and its copies have devices like those of these slice specs. */
    public static Node expecting(Node node, List<Fields> specs) {
        return specs.isEmpty() ? node : node.withStatus(node.status().with(EXPECTED, specs));
    }

    static List<Fields> expectedOn(Node node) {
        return node.status().objects(EXPECTED).stream()
                .map(spec -> movedTo(node.name(), spec))
                .toList();
    }

    /** The spec of a slice with equal devices, in a pool of that other node. */
    static Fields movedTo(String node, Fields spec) {
        String old = spec.string("nodeName", "");
        String pool = spec.object("pool").string("name", "");
        String renamed = pool.equals(old) ? node : node + "/" + pool;
        return spec.with("nodeName", node).edit("pool", fields -> fields.with("name", renamed));
    }
}
