package io.towtank.core.api;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * An actor's connection to the API server. A call returns at once, and is carried out and answered later, in the order
 * of calling. The methods mean what those of {@link ApiServer} do.
 */
@FunctionalInterface
public interface ApiClient {
    /** Sends any request. It runs on the server when it arrives, and may throw {@link ApiException}. */
    <T> Call<T> call(Function<ApiServer, T> request);

    /** Reads the true state, as a controller does when it cannot trust its view. */
    default <T extends ApiObject> Call<T> get(Key<T> key) {
        return call(server -> {
            T found = server.get(key);
            if (found == null) {
                throw ApiException.notFound(key);
            }
            return found;
        });
    }

    default <T extends ApiObject> Call<T> create(T object) {
        return call(server -> server.create(object));
    }

    default <T extends ApiObject> Call<T> update(T object) {
        return call(server -> server.update(object));
    }

    /** Changes whatever version is current when the call arrives, so it cannot conflict. */
    default <T extends ApiObject> Call<T> patch(Key<T> key, UnaryOperator<T> change) {
        return call(server -> server.patch(key, change));
    }

    /** Changes whatever version of that very object is current when the call arrives. */
    default <T extends ApiObject> Call<T> patch(T object, UnaryOperator<T> change) {
        return call(server -> server.patch(object, change));
    }

    default <T extends ApiObject> Call<T> delete(Key<T> key, Deletion options) {
        return call(server -> server.delete(key, options));
    }

    /** Deletes that very object, gracefully, and its dependents in the background. */
    default Call<? extends ApiObject> delete(ApiObject object) {
        return delete(object.key(), Deletion.DEFAULT.withUid(object.uid()));
    }

    default Call<Pod> bind(Pod pod, String nodeName) {
        return call(server -> server.bind(pod, nodeName));
    }

    /** Evicts that very pod, with its own grace period. See {@link ApiServer#evict}. */
    default Call<Pod> evict(Pod pod) {
        return call(server -> server.evict(pod.key(), Deletion.DEFAULT.withUid(pod.uid())));
    }
}
