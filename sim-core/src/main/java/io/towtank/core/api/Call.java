package io.towtank.core.api;

import java.util.function.Consumer;

/**
 * A call that is on its way to the API server.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface Call<T> {
    /** Runs the handler with the answer, after any handler that was added before. */
    Call<T> then(Consumer<Reply<T>> handler);

    /** Runs the handler with the result, unless the call is refused. */
    default Call<T> onSuccess(Consumer<T> handler) {
        return then(reply -> {
            if (reply.isOk()) {
                handler.accept(reply.value());
            }
        });
    }
}
