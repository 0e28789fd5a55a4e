package io.towtank.core.gaps;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which Services have had a ready endpoint and have none now, as the API server sees it when it calls a webhook. */
final class ServiceEndpoints {
    /** For each Service that has had a ready endpoint, how many of its slices have one now. */
    private final Map<Key<?>, Integer> readySlices = new HashMap<>();

    void sliceChanged(@Nullable ApiObject before, @Nullable ApiObject after) {
        count(before, -1);
        count(after, 1);
    }

    private void count(@Nullable ApiObject object, int sign) {
        String service = object == null ? null : object.labels().get("kubernetes.io/service-name");
        if (service != null
                && object instanceof Unstructured slice
                && slice.body().objects("endpoints").stream()
                        .anyMatch(endpoint -> endpoint.object("conditions").bool("ready", true))) {
            readySlices.merge(Kind.SERVICE.key(slice.namespace(), service), sign, Integer::sum);
        }
    }

    boolean isDown(Key<?> service) {
        return readySlices.getOrDefault(service, 1) == 0;
    }
}
