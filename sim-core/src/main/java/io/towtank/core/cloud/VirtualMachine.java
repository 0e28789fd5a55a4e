package io.towtank.core.cloud;

import io.towtank.core.engine.Timer;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One machine, from its request on. It has the name of its node. */
final class VirtualMachine {
    final MachinePool pool;
    final String name;
    final long requestedAt;
    final double price;
    /** Its node once it is Ready. */
    Node node;
    /** What comes next on its way to Ready. */
    @Nullable
    Timer timer;

    boolean registered;
    /** When its bill began; {@link Times#NEVER} for one that does not come. */
    long startedAt = Times.NEVER;

    VirtualMachine(MachinePool pool, Node node, double price, long requestedAt) {
        this.pool = pool;
        this.name = node.name();
        this.node = node;
        this.price = price;
        this.requestedAt = requestedAt;
    }

    /** Empty if it has none. */
    String zone() {
        return Objects.requireNonNullElse(NodeGroup.zoneOf(node), "");
    }

    double hoursUntil(long now) {
        return startedAt == Times.NEVER ? 0 : (double) (now - startedAt) / (double) Times.HOUR;
    }

    void cancelTimer() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }
}
