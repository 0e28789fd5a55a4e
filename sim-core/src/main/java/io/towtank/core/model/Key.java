package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

/** The name of an object in the API. Keys sort by kind, namespace and name. */
public final class Key<T extends ApiObject> implements Comparable<Key<?>> {
    private final Kind<T> kind;
    private final String namespace;
    private final String name;
    private final int hash;

    Key(Kind<T> kind, String namespace, String name) {
        this.kind = kind;
        this.namespace = namespace;
        this.name = name;
        this.hash = (kind.hashCode() * 31 + namespace.hashCode()) * 92821 + name.hashCode();
    }

    public Kind<T> kind() {
        return kind;
    }

    public String namespace() {
        return namespace;
    }

    public String name() {
        return name;
    }

    /** Returns this key if the metadata still has its name, so that all versions of an object share one key. */
    Key<T> following(Meta meta) {
        return name.equals(meta.name()) && namespace.equals(meta.namespace())
                ? this
                : kind.key(meta.namespace(), meta.name());
    }

    @Override
    public int compareTo(Key<?> other) {
        int order = kind.equals(other.kind) ? 0 : kind.toString().compareTo(other.kind.toString());
        order = order != 0 ? order : namespace.compareTo(other.namespace);
        return order != 0 ? order : name.compareTo(other.name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Key<?> that
                        && hash == that.hash
                        && name.equals(that.name)
                        && namespace.equals(that.namespace)
                        && kind.equals(that.kind));
    }

    /** The same in every JVM. */
    @Override
    public int hashCode() {
        return hash;
    }

    /** {@code namespace/name}, or the name alone for an object of the whole cluster. */
    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
