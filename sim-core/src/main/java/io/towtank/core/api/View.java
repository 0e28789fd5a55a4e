package io.towtank.core.api;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one kind as an actor has seen them so far: in order, but late.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface View<T extends ApiObject> {
    /** Hears of a change: {@code before} is {@code null} for a new object, and {@code after} for one that is gone. */
    @FunctionalInterface
    interface Handler<T> {
        /** The view, with its indexes, shows the change already. */
        void changed(@Nullable T before, @Nullable T after);
    }

    /** Groups of a view's objects, which are kept up as the objects change. */
    interface Index<K, T> {
        /** The objects with that value, in the order in which they came to have it, as a new list. */
        List<T> get(K value);

        /** How many objects have that value, without making a list. */
        int count(K value);
    }

    /** The version that has been seen last; {@code null} when there is none, or it has yet to be seen. */
    @Nullable
    T get(Key<T> key);

    /** All of them, oldest first, as a new list. */
    List<T> list();

    /** Calls the handler at once for each object that is there, and from then on for each change. */
    void onChange(Handler<T> handler);

    /**
     * Groups the objects by a value, leaving out those for which it is {@code null}. Indexes are brought up to date
     * before handlers run.
     */
    <K> Index<K, T> index(Function<T, @Nullable K> valueOf);

    /** The {@code resourceVersion} up to which this view has seen every change. A write's own tells when it shows here. */
    long version();
}
