package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

/** One version of an object of any kind but Pod and Node. */
public final class Unstructured implements ApiObject {
    private final Key<Unstructured> key;
    private final Meta meta;
    private final Fields body;

    private Unstructured(Key<Unstructured> key, Meta meta, Fields body) {
        this.key = key;
        this.meta = meta;
        this.body = body;
    }

    /** An object whose body holds its top-level fields but for {@code kind} and {@code metadata}. */
    public static Unstructured of(Kind<Unstructured> kind, Meta meta, Fields body) {
        return new Unstructured(
                kind.key(meta.namespace(), meta.name()), meta, body.withDefault("apiVersion", kind.apiVersion()));
    }

    @Override
    public Key<Unstructured> key() {
        return key;
    }

    @Override
    public Meta meta() {
        return meta;
    }

    /** Its top-level fields but for {@code kind} and {@code metadata}. */
    public Fields body() {
        return body;
    }

    public Fields spec() {
        return body.object("spec");
    }

    public Fields status() {
        return body.object("status");
    }

    public Conditions conditions() {
        return Conditions.of(status());
    }

    /** The {@code spec.replicas} of a built-in workload. */
    public int replicas() {
        return spec().integer("replicas", 1);
    }

    /** The pods that its {@code spec.selector} picks. A Service and a ReplicationController give it as plain labels. */
    public Selector selector() {
        if (kind().equals(Kind.SERVICE) || kind().equals(Kind.REPLICATION_CONTROLLER)) {
            Labels labels = Labels.of(spec().object("selector"));
            return labels.isEmpty() ? Selector.NOTHING : Selector.matching(labels);
        }
        return Selector.at(spec(), "selector");
    }

    @Override
    public Unstructured withMeta(Meta value) {
        return new Unstructured(key.following(value), value, body);
    }

    public Unstructured withBody(Fields value) {
        return new Unstructured(key, meta, value);
    }

    public Unstructured withSpec(Fields value) {
        return withBody(body.with("spec", value));
    }

    /** A copy with another status; an empty one is left out. */
    public Unstructured withStatus(Fields value) {
        return withBody(body.withUnlessZero("status", value));
    }

    @Override
    public Fields toFields() {
        return Fields.builder()
                .put("apiVersion", kind().apiVersion())
                .put("kind", kind().name())
                .put("metadata", meta.toFields())
                .putAll(body)
                .build();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Unstructured that
                        && key.equals(that.key)
                        && meta.equals(that.meta)
                        && body.equals(that.body));
    }

    @Override
    public int hashCode() {
        return meta.hashCode() * 31 + body.hashCode();
    }

    @Override
    public String toString() {
        return kind().name() + " " + key;
    }
}
