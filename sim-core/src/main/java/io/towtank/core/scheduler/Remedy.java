package io.towtank.core.scheduler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.List;

/** What a {@link PostFilterPlugin} did. Each message is added to that of the pod's condition. */
public sealed interface Remedy {
    /** The pod will fit that node once the victims, which the plugin removes, are gone. */
    record Nominate(String node, List<Key<Pod>> victims) implements Remedy {}

    /** The plugin does not act for this pod, whose nomination stays. */
    record Pass(String message) implements Remedy {}

    /** The plugin found no node, and the pod loses any nomination. */
    record NoNode(String message) implements Remedy {}

    /** The plugin failed: no further one is asked, and only this message is added. */
    record Abort(String message) implements Remedy {}
}
