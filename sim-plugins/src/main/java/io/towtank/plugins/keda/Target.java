package io.towtank.plugins.keda;

import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.Call;
import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Unstructured;
import org.jspecify.annotations.Nullable;

/** The workload that a ScaledObject scales. */
record Target(Scalable scale, View<Unstructured> view, Key<Unstructured> key) {
    /** Null while it does not exist. */
    @Nullable
    Integer replicas() {
        Unstructured workload = view.get(key);
        return workload == null ? null : scale.replicas(workload);
    }

    Call<Unstructured> scaleTo(int replicas, ApiClient api) {
        return api.call(server -> {
            Unstructured found = server.get(key);
            if (found == null) {
                throw ApiException.notFound(key);
            }
            return server.patchScale(found, workload -> scale.scaled(workload, replicas));
        });
    }

    @Override
    public String toString() {
        return key.kind().apiVersion() + "." + key.kind().name() + " " + key.namespace() + "/" + key.name();
    }
}
