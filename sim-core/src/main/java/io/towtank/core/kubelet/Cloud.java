package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.List;

/**
 * A service for asking for nodes and giving them back: all that an autoscaler needs of a cloud provider. Each method
 * acts at once, and throws {@code BadInputException} for a group that does not exist. A zone narrows a method to that part of the group, unless it is empty.
 */
public interface Cloud {
    /** A machine of a group, as it was when it was listed. It has the name of its node; its zone may be empty. */
    record Instance(String name, String zone, long requestedAt, boolean registered) {}

    enum Answer {
        /** The target has grown. In a silent stockout the machines never come all the same. */
        ACCEPTED,
        /** A stockout refuses every zone of the group. */
        OUT_OF_STOCK,
        /** The group would pass its {@code maxSize}. */
        ABOVE_MAX_SIZE
    }

    List<NodeGroup> groups();

    /** What a new node of the group looks like once it is Ready, in the group's first zone. It is not in the API. */
    default Node template(String group) {
        return template(group, "");
    }

    Node template(String group, String zone);

    /** The mirror pods that the {@link #template} would have. */
    List<Pod> staticPods(String group);

    /** How many machines the group has or is waiting for. */
    default int targetSize(String group) {
        return targetSize(group, "");
    }

    int targetSize(String group, String zone);

    List<Instance> instances(String group);

    /**
     * Asks for that many more nodes, all or none. They take the group's zones in turn, passing over a zone that refuses.
     * Each registers as not Ready, and is Ready when the group's {@code provisioning} time is over.
     */
    default Answer request(String group, int count) {
        return request(group, "", count);
    }

    Answer request(String group, String zone, int count);

    /** Ends a machine, registered or not, removes its node from the API, and lowers its group's target by one. */
    void delete(String node);

    /** Adds a group, whose first {@link NodeGroup#size} nodes are Ready at once. */
    void add(NodeGroup group);

    /** Begins a stockout. Requests that were accepted before it are still delivered. */
    void add(Stockout stockout);

    /** Whether a stockout without an end refuses every request for the group, so that waiting for it is in vain. */
    boolean refusesForGood(String group, String zone);

    /** Tells an actor, until it stops, each time that a zone recovers, which ends a refusal for good. */
    void onRecovery(ActorContext listener, Runnable action);

    /** The hours that the group's machines have run so far, each from its request. One that never comes counts none. */
    double nodeHours(String group);

    double cost(String group);
}
