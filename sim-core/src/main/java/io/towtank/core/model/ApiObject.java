package io.towtank.core.model;

/** One immutable version of an object in the API. Its hash code is the same in every JVM. */
public sealed interface ApiObject permits Pod, Node, Unstructured {
    Key<?> key();

    Meta meta();

    ApiObject withMeta(Meta meta);

    /** The whole object, as {@code kubectl get -o json} shows it. */
    Fields toFields();

    default Kind<?> kind() {
        return key().kind();
    }

    default String name() {
        return meta().name();
    }

    /** Empty for an object of the whole cluster. */
    default String namespace() {
        return key().namespace();
    }

    /** Empty until the API server has stored it. */
    default String uid() {
        return meta().uid();
    }

    default Labels labels() {
        return meta().labels();
    }

    default boolean isTerminating() {
        return meta().isTerminating();
    }
}
