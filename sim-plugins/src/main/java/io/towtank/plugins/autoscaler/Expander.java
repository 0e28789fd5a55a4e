package io.towtank.plugins.autoscaler;

import java.util.List;

/** Chooses among the node groups that could help the pending pods. */
@FunctionalInterface
public interface Expander {
    /**
     * Returns the best of one or more options. The next expander in the chain narrows them further, and a tie is broken
     * at random. An empty result prevents scale-up until the cluster changes.
     */
    List<ExpansionOption> best(List<ExpansionOption> options);
}
