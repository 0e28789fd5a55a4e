package io.towtank.plugins.controllers.internal.node;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import java.util.List;

/** A node has the taint while its condition of that type has that status. */
public record TaintRule(String condition, String status, Taint taint) {
    static final List<TaintRule> STOCK = List.of(
            noSchedule(Condition.READY, "False", Taint.NOT_READY),
            noSchedule(Condition.READY, "Unknown", Taint.UNREACHABLE),
            noSchedule("MemoryPressure", "True", Taint.MEMORY_PRESSURE),
            noSchedule("DiskPressure", "True", Taint.DISK_PRESSURE),
            noSchedule("PIDPressure", "True", Taint.PID_PRESSURE),
            noSchedule("NetworkUnavailable", "True", Taint.NETWORK_UNAVAILABLE));

    private static TaintRule noSchedule(String condition, String status, String key) {
        return new TaintRule(condition, status, Taint.of(key, Taint.Effect.NO_SCHEDULE));
    }

    boolean holdsFor(Node node) {
        Condition found = node.conditions().get(condition);
        return found != null && found.status().equals(status);
    }
}
