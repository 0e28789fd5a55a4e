package io.towtank.core.actor;

import io.towtank.core.model.Key;
import java.util.function.Supplier;

/** Emits Kubernetes events. A message is made only when somebody reads it, so it must capture only what cannot change. */
@FunctionalInterface
public interface EventRecorder {
    void emit(Key<?> about, boolean warning, String reason, Supplier<String> message);

    default void normal(Key<?> about, String reason, Supplier<String> message) {
        emit(about, false, reason, message);
    }

    default void warning(Key<?> about, String reason, Supplier<String> message) {
        emit(about, true, reason, message);
    }
}
