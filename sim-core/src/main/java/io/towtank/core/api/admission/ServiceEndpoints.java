package io.towtank.core.api.admission;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which Services have had a ready endpoint and have none now, as the API server sees it when it calls a webhook. */
final class ServiceEndpoints {
    /** For each Service that has had a ready endpoint, how many of its slices have one now. */
    private final Map<Key<?>, Integer> readySlices = new HashMap<>();

    /** The Services that have had an endpoint, ready or not. */
    private final Set<Key<?>> backed = new HashSet<>();

    private final Set<Key<?>> deleted = new HashSet<>();

    @Nullable
    Predicate<Key<?>> unreachable;

    /** Returns whether a Service has lost its last endpoint. */
    boolean sliceChanged(@Nullable ApiObject before, @Nullable ApiObject after) {
        count(after, 1);
        return count(before, -1);
    }

    void serviceChanged(Key<?> service, boolean removed) {
        if (!removed) {
            deleted.remove(service);
        } else if (wasEverUp(service)) {
            deleted.add(service);
        }
    }

    private boolean count(@Nullable ApiObject object, int sign) {
        String name = object == null ? null : object.labels().get("kubernetes.io/service-name");
        if (name == null || !(object instanceof Unstructured slice)) {
            return false;
        }
        Key<?> service = Kind.SERVICE.key(slice.namespace(), name);
        List<Fields> endpoints = slice.body().objects("endpoints");
        if (!endpoints.isEmpty()) {
            backed.add(service);
        }
        for (int i = 0; i < endpoints.size(); i++) {
            if (endpoints.get(i).object("conditions").bool("ready", true)) {
                return readySlices.merge(service, sign, Integer::sum) == 0;
            }
        }
        return false;
    }

    boolean wasEverBacked(Key<?> service) {
        return backed.contains(service);
    }

    boolean wasEverUp(Key<?> service) {
        return readySlices.containsKey(service);
    }

    /** Why a call fails, in the words of a server that routes to endpoints itself; null if it does not. */
    @Nullable
    String failure(Key<?> service) {
        if (deleted.contains(service)) {
            return "service \"" + service.name() + "\" not found";
        }
        Integer ready = readySlices.get(service);
        if (ready == null) {
            return null;
        }
        if (ready == 0) {
            return "no endpoints available for service \"" + service.name() + "\"";
        }
        return timesOut(service) ? "context deadline exceeded" : null;
    }

    /** Whether the Service still shows a ready endpoint, and none answers. */
    boolean timesOut(Key<?> service) {
        return unreachable != null && readySlices.getOrDefault(service, 0) > 0 && unreachable.test(service);
    }
}
