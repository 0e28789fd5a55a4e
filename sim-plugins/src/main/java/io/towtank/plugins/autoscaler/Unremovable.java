package io.towtank.plugins.autoscaler;

import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The nodes that failed a trial of removal, and are not tried again for a while. A trial that would fail in the same
 * way is not run, but its turn is counted, so that the first one after a change comes when it really would.
 */
final class Unremovable {
    private final Parts parts;
    private final Picture picture;
    private final long period;
    private final Map<String, Failure> failures = new LinkedHashMap<>();
    private final Map<String, String> justExpired = new HashMap<>();

    private record Failure(long time, long changes, DrainRules.Obstacle obstacle) {}

    Unremovable(Parts parts, Picture picture) {
        this.picture = picture;
        this.parts = parts;
        long scan = parts.options().scanInterval;
        period = Math.max(1, (parts.options().candidacy.recheck() + scan - 1) / scan) * scan;
    }

    /** Lets go of the nodes whose turn it is. */
    void beginPass() {
        justExpired.clear();
        failures.entrySet().removeIf(entry -> {
            boolean due = (parts.now() - entry.getValue().time()) % period == 0;
            if (due) {
                justExpired.put(entry.getKey(), entry.getValue().obstacle().text());
            }
            return due;
        });
    }

    boolean has(String node) {
        return failures.containsKey(node);
    }

    void add(String node, DrainRules.Obstacle obstacle) {
        failures.put(node, new Failure(parts.now(), parts.agenda().changes(), obstacle));
        if (!obstacle.text().equals(justExpired.get(node))) {
            long cause = parts.context().cause();
            picture.blame(node);
            parts.context().note(Kind.NODE.key(node), () -> "is underused, but stays: " + obstacle.text());
            parts.context().setCause(cause);
        }
    }

    /** Asks for a pass at the first turn that may go otherwise. */
    void endPass() {
        long first = Long.MAX_VALUE;
        for (Failure failure : failures.values()) {
            long from = failure.changes() == parts.agenda().changes()
                    ? failure.obstacle().lapsesAt()
                    : parts.now();
            if (from != Times.NEVER) {
                long wait = Math.max(from, parts.now() + 1) - failure.time();
                first = Math.min(first, failure.time() + (wait + period - 1) / period * period);
            }
        }
        if (first != Long.MAX_VALUE) {
            parts.agenda().wakeAt(first, Urgency.WORK);
        }
    }
}
