package io.towtank.core.cloud;

import io.towtank.core.model.Node;
import java.util.function.Predicate;

/** A service for taking a part of the cloud away. */
public interface MachineSupply {
    /** From now on the cloud gives no machine whose node would pass the test, not even one that is on its way. */
    void cutOff(Predicate<Node> lost);
}
