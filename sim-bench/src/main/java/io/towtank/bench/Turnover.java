package io.towtank.bench;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.function.Consumer;

/** Counts what comes and goes, which shows that a long run stays busy. */
final class Turnover implements Consumer<Entry> {
    private long podsMade;
    private long nodesAdded;
    private long nodesRemoved;
    private long descheduled;

    @Override
    public void accept(Entry entry) {
        if (entry instanceof Change change) {
            if (change.object() instanceof Node) {
                nodesAdded += change.before() == null ? 1 : 0;
                nodesRemoved += change.removed() ? 1 : 0;
            } else if (change.object() instanceof Pod && change.before() == null) {
                podsMade++;
            }
        } else if (entry instanceof Event event && event.source().endsWith("descheduler") && !event.warning()) {
            descheduled++;
        }
    }

    /** Whether the workloads, the autoscaler and the descheduler have all acted. */
    boolean isComplete() {
        return podsMade > 0 && nodesAdded > 0 && nodesRemoved > 0 && descheduled > 0;
    }

    void reset() {
        podsMade = 0;
        nodesAdded = 0;
        nodesRemoved = 0;
        descheduled = 0;
    }

    @Override
    public String toString() {
        return podsMade + " pods made, " + descheduled + " descheduled, " + nodesAdded + " nodes added, " + nodesRemoved
                + " removed";
    }
}
