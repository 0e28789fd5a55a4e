package io.towtank.core.api.rules;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Unstructured;
import org.jspecify.annotations.Nullable;

/** What a HorizontalPodAutoscaler scales: its {@code scaleTargetRef}. */
public record ScaleTarget(String apiVersion, String kind, String namespace, String name) {
    public static ScaleTarget of(Unstructured autoscaler) {
        Fields reference = autoscaler.spec().object("scaleTargetRef");
        return new ScaleTarget(
                reference.string("apiVersion", ""),
                reference.string("kind", ""),
                autoscaler.namespace(),
                reference.string("name", ""));
    }

    /** Null if its kind has no {@code scale} subresource. */
    public @Nullable Scalable scale(Kinds kinds) {
        return kinds.scale(apiVersion, kind);
    }

    public Key<Unstructured> key(Kinds kinds) {
        Scalable scale = scale(kinds);
        return (scale == null ? Kind.namespaced(apiVersion, kind) : scale.kind()).key(namespace, name);
    }
}
