package io.towtank.core.cloud;

import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.function.Predicate;

/** A service for what happens in the cloud without an autoscaler's asking. */
public interface CloudOperations {
    long SPOT_NOTICE = 2 * Times.MINUTE;

    /** From now on the cloud gives no machine whose node would pass the test, not even one that is on its way. */
    void cutOff(Predicate<Node> lost);

    /** The zone's nodes fall silent, and it gives no machines. An unknown zone is a {@code BadInputException}. */
    void failZone(String zone);

    /** Brings back the nodes that fell silent with the zone, which gives machines again. */
    void recoverZone(String zone);

    /** Gives notice that the node's machine will be gone after that many nanoseconds. Its group then gets another. */
    void interrupt(String node, long notice);

    /** Whether node groups may replace machines of their own accord, after interruptions by chance or to repair them. */
    boolean replacesByItself();

    /**
     * Starts to replace the nodes that the group has now, even beyond its {@code maxSize}. Each is drained under the
     * disruption budgets, however long that takes, and deleted.
     *
     * @param maxSurge how many nodes at a time get their replacement before they are drained
     * @param maxUnavailable how many more at a time get it after they are deleted
     */
    NodeReplacement replaceNodes(String group, int maxSurge, int maxUnavailable);
}
