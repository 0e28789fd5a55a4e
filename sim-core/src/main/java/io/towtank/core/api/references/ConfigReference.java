package io.towtank.core.api.references;

import io.towtank.core.model.Key;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a pod needs of a ConfigMap or Secret.
 *
 * @param key the key of its data that must be there, or empty if the object is enough
 */
public record ConfigReference(Key<Unstructured> object, String key) {
    private static final List<String> DATA = List.of("data", "stringData", "binaryData");

    /** One for each key that the stored object has. */
    static Stream<ConfigReference> allIn(Key<Unstructured> object, Unstructured stored) {
        return DATA.stream()
                .flatMap(field -> stored.body().object(field).keys().stream())
                .map(key -> new ConfigReference(object, key));
    }

    public boolean isMetBy(Unstructured stored) {
        return key.isEmpty()
                || DATA.stream().anyMatch(field -> stored.body().object(field).has(key));
    }
}
