package io.towtank.scenarios.explore;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How much of one resource the pods request on the Ready nodes, and how unevenly. Each change costs the same. */
final class Utilization {
    /** Shares are summed as whole millionths, so that taking one out again leaves no residue. */
    private static final double WHOLE = 1e6;

    private static final class Load {
        long requested;

        /** 0 unless the node is Ready. */
        long allocatable;
    }

    private final ToLongFunction<Resources> amount;
    private final Map<String, Load> byNode = new HashMap<>();
    private final TimeIntegral share = new TimeIntegral();
    private final TimeIntegral imbalance = new TimeIntegral();
    private long nodes;
    private long requested;
    private long allocatable;
    private long shares;
    private double squares;

    Utilization(ToLongFunction<Resources> amount) {
        this.amount = amount;
    }

    void update(long time, Node node, boolean removed) {
        Load load = withdraw(node.name());
        load.allocatable = removed || !node.isReady() ? 0 : amount.applyAsLong(node.allocatable());
        restore(time, node.name(), load);
    }

    void replace(long time, @Nullable Pod before, @Nullable Pod after) {
        long more = request(after) - request(before);
        Pod bound = after != null ? after : before;
        if (more != 0 && bound != null) {
            Load load = withdraw(bound.nodeName());
            load.requested += more;
            restore(time, bound.nodeName(), load);
        }
    }

    private long request(@Nullable Pod pod) {
        return pod == null || !pod.isBound() || pod.isFinished()
                ? 0
                : amount.applyAsLong(pod.spec().requests());
    }

    private Load withdraw(String node) {
        Load load = byNode.computeIfAbsent(node, name -> new Load());
        count(load, -1);
        return load;
    }

    private void restore(long time, String node, Load load) {
        count(load, 1);
        if (load.allocatable == 0 && load.requested == 0) {
            byNode.remove(node);
        }
        double mean = (double) shares / nodes;
        share.set(time, (double) requested / allocatable);
        imbalance.set(time, Math.sqrt(Math.max(0, squares / nodes - mean * mean)) / WHOLE);
    }

    private void count(Load load, int sign) {
        if (load.allocatable > 0) {
            long own = Math.round(WHOLE * load.requested / load.allocatable);
            nodes += sign;
            requested += sign * load.requested;
            allocatable += sign * load.allocatable;
            shares += sign * own;
            squares += (double) sign * own * own;
        }
    }

    double share(long end) {
        return share.average(end);
    }

    double imbalance(long end) {
        return imbalance.average(end);
    }
}
