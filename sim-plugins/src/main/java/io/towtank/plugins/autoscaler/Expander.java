package io.towtank.plugins.autoscaler;

import java.util.List;

/** Chooses among the node groups that could help the pending pods. */
@FunctionalInterface
public interface Expander {
    /**
     * The best of one or more options. The next expander of the chain narrows them further, and chance settles what is
     * left. With none, nothing is scaled up until the cluster changes.
     */
    List<ExpansionOption> best(List<ExpansionOption> options);
}
