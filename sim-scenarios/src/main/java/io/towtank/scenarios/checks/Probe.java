package io.towtank.scenarios.checks;

import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import java.util.List;
import java.util.Optional;

/** The state of one check in one run. */
public interface Probe {
    /** Folds in an entry that it has subscribed to, in constant time, and tells whether what was found has changed. */
    boolean observe(Entry entry);

    /** An invariant or a {@code when} is asked from now on. */
    default void startAsking() {}

    boolean holds();

    /** How far it is from holding, in what it counts. */
    default long excess() {
        return holds() ? 0 : 1;
    }

    /** Whether it is too early for an invariant to break. If it still is at the end of the run, it breaks then. */
    default boolean isWarmingUp() {
        return false;
    }

    /** Whether it would fail if things stayed as they are for long enough. */
    default boolean isCounting() {
        return false;
    }

    /** What is there in place of what is expected, as in {@code 3}. */
    String found();

    /** The objects that show why it fails, the most telling first. It is asked once, and may scan the cluster. */
    List<? extends ApiObject> witnesses();

    /** Whether an event helps to explain a failure, though it concerns no witness. */
    default boolean isExplainedBy(Event event) {
        return false;
    }

    /** The Services that select no pod, so that it holds for them only because nothing ran. */
    default List<Key<?>> unserved() {
        return List.of();
    }

    /** At the end of the run: why the check may not test what its author meant. */
    Optional<String> doubt();
}
