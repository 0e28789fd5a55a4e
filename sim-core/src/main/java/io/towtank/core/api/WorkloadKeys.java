package io.towtank.core.api;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;

/** Finds the workload that an object belongs to. */
public final class WorkloadKeys {
    private WorkloadKeys() {}

    public static Key<?> of(ApiServer server, Key<?> key) {
        ApiObject object = key.kind().equals(Kind.POD)
                        || key.kind().equals(Kind.REPLICA_SET)
                        || key.kind().equals(Kind.JOB)
                ? server.get(key)
                : null;
        return object == null ? key : of(server, object);
    }

    public static Key<?> of(ApiServer server, ApiObject object) {
        Owner owner = object.meta().controller();
        return owner == null || owner.is(Kind.NODE)
                ? object.key()
                : of(server, server.kind(owner.apiVersion(), owner.kind()).key(object.namespace(), owner.name()));
    }
}
