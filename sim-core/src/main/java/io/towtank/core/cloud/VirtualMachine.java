package io.towtank.core.cloud;

import io.towtank.core.engine.Timer;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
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

    /** Replaces it if its node stays dead. */
    @Nullable
    Timer repair;

    final List<Timer> interruptions = new ArrayList<>(0);
    /** Whether a rolling replacement sees to the machine that takes its place. */
    boolean isReplaced;
    /** The machine that its group asked for when this one was lost. */
    @Nullable
    VirtualMachine successor;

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

    void cancelTimers() {
        Stream.concat(Stream.of(timer, repair), interruptions.stream())
                .filter(Objects::nonNull)
                .forEach(Timer::cancel);
    }
}
