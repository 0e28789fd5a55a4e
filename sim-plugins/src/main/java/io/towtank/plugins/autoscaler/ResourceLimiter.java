package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Flags;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import io.towtank.core.schema.Types;
import java.util.ArrayList;
import java.util.List;

/** Applies {@code cores-total} and {@code memory-total}, which bound the capacity of all nodes together. */
record ResourceLimiter(Capacity min, Capacity max) {
    /** CPU is in whole cores, and memory in bytes. */
    record Capacity(long cores, long memory) {
        static final Capacity NONE = new Capacity(0, 0);

        static Capacity of(Node node) {
            Resources capacity = node.capacity();
            return new Capacity((capacity.cpu() + 999) / 1000, capacity.memory());
        }

        Capacity plus(Capacity other, int times) {
            return new Capacity(cores + other.cores * times, memory + other.memory * times);
        }
    }

    static ResourceLimiter of(Flags flags) {
        long[] cores =
                bounds(flags, "cores-total", 320_000, "The fewest and the most cores in the cluster, as MIN:MAX.");
        long[] gibibytes = bounds(
                flags, "memory-total", 6_400_000, "The least and the most GiB of memory in the cluster, as MIN:MAX.");
        return new ResourceLimiter(
                new Capacity(cores[0], gibibytes[0] << 30), new Capacity(cores[1], gibibytes[1] << 30));
    }

    private static long[] bounds(Flags flags, String name, long max, String description) {
        Input flag = flags.get(name, Types.text("\\d+:\\d+", "MIN:MAX"), "0:" + max, description);
        String text = flag.or("0:" + max, Input::text);
        if (!text.matches("\\d{1,9}:\\d{1,9}")) {
            throw flag.error("must be a text of the form MIN:MAX, such as \"0:64\"");
        }
        int colon = text.indexOf(':');
        long[] bounds = {Long.parseLong(text.substring(0, colon)), Long.parseLong(text.substring(colon + 1))};
        if (bounds[1] < bounds[0]) {
            throw flag.error("the maximum is below the minimum");
        }
        return bounds;
    }

    /** Returns the resources whose maximum one more such node would exceed. */
    List<String> exceeded(Capacity used, Capacity node) {
        List<String> names = new ArrayList<>(0);
        if (nodesAllowed(max.cores - used.cores, node.cores) == 0) {
            names.add(Resources.CPU);
        }
        if (nodesAllowed(max.memory - used.memory, node.memory) == 0) {
            names.add(Resources.MEMORY);
        }
        return names;
    }

    int nodesAllowed(Capacity used, Capacity node) {
        return Math.min(
                nodesAllowed(max.cores - used.cores, node.cores), nodesAllowed(max.memory - used.memory, node.memory));
    }

    private static int nodesAllowed(long remaining, long each) {
        return each <= 0 ? Integer.MAX_VALUE : (int) Math.min(Integer.MAX_VALUE, Math.max(0, remaining) / each);
    }

    boolean meetsMinimum(Capacity remaining) {
        return remaining.cores >= min.cores && remaining.memory >= min.memory;
    }
}
