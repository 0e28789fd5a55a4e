package io.towtank.core.model;

import java.util.List;

/** The built-in kinds that have a {@code scale} subresource. */
public final class ScalableKinds {
    public static final List<Kind<Unstructured>> ALL =
            List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.REPLICA_SET, Kind.REPLICATION_CONTROLLER);

    private ScalableKinds() {}
}
