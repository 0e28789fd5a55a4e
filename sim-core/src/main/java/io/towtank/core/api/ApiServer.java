package io.towtank.core.api;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The API server itself: every method acts at once on the true state, and throws {@link ApiException} when it refuses.
 * An actor reaches it through an {@link ApiClient}, where calls take time.
 *
 * <p>A write that changes nothing makes no new version, and wakes no watcher.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface ApiServer {
    /** The current version; {@code null} when there is none. */
    <T extends ApiObject> @Nullable T get(Key<T> key);

    /** The objects of that kind, oldest first. */
    <T extends ApiObject> List<T> list(Kind<T> kind);

    /** The objects of that kind in one namespace, sorted by name. */
    <T extends ApiObject> List<T> list(Kind<T> kind, String namespace);

    /** The kinds that are built in, defined by a CustomResourceDefinition, or have been stored. */
    List<Kind<?>> kinds();

    /** The kind that a manifest names. One that is unknown is taken to live in namespaces. */
    Kind<?> kind(String apiVersion, String name);

    /**
     * Gives the object its defaults, admits, validates and stores it. One that has a {@code uid} or a creation time
     * is a snapshot: it gets only the defaults that it lacks, and admission neither refuses nor alters it.
     */
    <T extends ApiObject> T create(T object);

    /** Replaces the object, status and all. If it carries a version, that must be the current one. */
    <T extends ApiObject> T update(T object);

    /** Changes whatever version is current, so it cannot conflict. */
    <T extends ApiObject> T patch(Key<T> key, UnaryOperator<T> change);

    /** As {@link #patch(Key, UnaryOperator)}, but a newer object of the same name counts as not found. */
    <T extends ApiObject> T patch(T object, UnaryOperator<T> change);

    /** As {@link #patch(ApiObject, UnaryOperator)}, but admission sees a write of the {@code scale} subresource. */
    <T extends ApiObject> T patchScale(T object, UnaryOperator<T> change);

    /** Writes the subresource {@code resize}: of the changed pod, only its containers' resources count. */
    Pod resize(Pod pod, UnaryOperator<Pod> change);

    /** Removes the object, or marks it as terminating while a grace period or a finalizer holds it. */
    <T extends ApiObject> T delete(Key<T> key, Deletion options);

    Pod bind(Pod pod, String nodeName);

    /** Deletes a pod through the Eviction API, which refuses with 429 when a disruption budget forbids it. */
    Pod evict(Key<Pod> key, Deletion options);

    /** Makes a call on this server that is admitted, refused and answered as ever, but stores nothing. */
    <T extends ApiObject> T dryRun(Supplier<T> call);

    /** Whether a {@link #dryRun} is in progress, in which an admission plugin must reserve nothing. */
    boolean isDryRun();
}
