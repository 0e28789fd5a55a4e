package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Document;
import io.towtank.scenarios.targets.Roster;
import java.util.List;

/** One action of a scenario. It keeps no state, so it serves any number of runs at once. */
public interface Step {
    /** Refuses, before the run, what names something that cannot exist. */
    default void verify(Roster roster) {}

    /** The objects that it may create, which other steps and checks can then name. */
    default List<Document> creates() {
        return List.of();
    }

    /** Whether it may give new nodes to a group of a fixed size. */
    default boolean replacesNodes() {
        return false;
    }

    /** Whether it can only have {@code at: rest}. */
    default boolean needsRest() {
        return false;
    }

    /** Acts, after it has said through {@link Stage#note} or {@link Stage#find} what it does. */
    void run(Stage stage);
}
