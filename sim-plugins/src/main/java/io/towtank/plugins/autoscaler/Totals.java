package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Flags;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.List;

/** The flags {@code cores-total} and {@code memory-total}: bounds on the capacity of all nodes together. */
record Totals(Size least, Size most) {
    /** Whole cores, and bytes. */
    record Size(long cores, long memory) {
        static final Size NONE = new Size(0, 0);

        static Size of(Node node) {
            Resources capacity = node.capacity();
            return new Size((capacity.cpu() + 999) / 1000, capacity.memory());
        }

        Size plus(Size other, int times) {
            return new Size(cores + other.cores * times, memory + other.memory * times);
        }
    }

    static Totals of(Flags flags) {
        long[] cores = bounds(flags.get("cores-total"), 320_000);
        long[] gibibytes = bounds(flags.get("memory-total"), 6_400_000);
        return new Totals(new Size(cores[0], gibibytes[0] << 30), new Size(cores[1], gibibytes[1] << 30));
    }

    private static long[] bounds(Input flag, long most) {
        String text = flag.or("0:" + most, Input::text);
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

    /** The resources of which one more such node would be too much. */
    List<String> exceeded(Size used, Size node) {
        List<String> names = new ArrayList<>(0);
        if (room(most.cores - used.cores, node.cores) == 0) {
            names.add(Resources.CPU);
        }
        if (room(most.memory - used.memory, node.memory) == 0) {
            names.add(Resources.MEMORY);
        }
        return names;
    }

    /** How many more such nodes there may be. */
    int room(Size used, Size node) {
        return Math.min(room(most.cores - used.cores, node.cores), room(most.memory - used.memory, node.memory));
    }

    private static int room(long left, long each) {
        return each <= 0 ? Integer.MAX_VALUE : (int) Math.min(Integer.MAX_VALUE, Math.max(0, left) / each);
    }

    boolean isEnough(Size left) {
        return left.cores >= least.cores && left.memory >= least.memory;
    }
}
