package io.towtank.core.model;

import java.util.List;

/** The specs of the ResourceSlices that are local to one node, as a pattern for other nodes. */
public final class LocalSlices {
    private static final String EXPECTED = "expectedResourceSlices";

    private LocalSlices() {}

    /** The spec of a slice with equal devices, in a pool of that other node. */
    public static Fields movedTo(String node, Fields spec) {
        String pool = spec.object("pool").string("name", "");
        String renamed = pool.equals(spec.string("nodeName", "")) ? node : node + "/" + pool;
        return spec.with("nodeName", node).edit("pool", fields -> fields.with("name", renamed));
    }

    /** A template node for a sandbox, where it and its copies have devices like those of these specs. */
    public static Node expecting(Node node, List<Fields> specs) {
        return specs.isEmpty() ? node : node.withStatus(node.status().with(EXPECTED, specs));
    }

    public static List<Fields> expectedOn(Node node) {
        return node.status().objects(EXPECTED).stream()
                .map(spec -> movedTo(node.name(), spec))
                .toList();
    }
}
