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
}
