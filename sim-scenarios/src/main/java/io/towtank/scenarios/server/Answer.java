package io.towtank.scenarios.server;

import io.towtank.core.model.Fields;
import java.util.function.Supplier;

/** What a {@link Call} gets. */
sealed interface Answer {
    /** JSON, which is made outside the gate and so must depend on immutable values alone. */
    record Body(int code, Supplier<Fields> content) implements Answer {}

    record Plain(String type, String text) implements Answer {}

    record Stream(Watcher watcher) implements Answer {}

    static Answer of(int code, Fields content) {
        return new Body(code, () -> content);
    }
}
