package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

/**
 * The {@code scale} subresource of a kind.
 *
 * @param selectorPath leads to a selector as text; null for a kind that has a {@code spec.selector}
 */
public record Scalable(
        Kind<Unstructured> kind,
        FieldPath specPath,
        FieldPath statusPath,
        @Nullable FieldPath selectorPath) {
    public int replicas(Unstructured object) {
        return (int) specPath.number(object.body());
    }

    public int statusReplicas(Unstructured object) {
        return (int) statusPath.number(object.body());
    }

    public Unstructured scaled(Unstructured object, int replicas) {
        return object.withBody(specPath.with(object.body(), replicas));
    }

    public String selectorText(Unstructured object) {
        return selectorPath == null ? object.selector().toString() : selectorPath.text(object.body(), "");
    }

    /** Selects nothing if the text is missing or malformed. */
    public Selector selector(Unstructured object) {
        if (selectorPath == null) {
            return object.selector();
        }
        try {
            return selectorText(object).isBlank() ? Selector.NOTHING : Selector.parse(selectorText(object));
        } catch (BadInputException malformed) {
            return Selector.NOTHING;
        }
    }
}
