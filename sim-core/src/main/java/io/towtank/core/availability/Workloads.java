package io.towtank.core.availability;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.WorkloadTemplate;

/** Finds the workload that a pod belongs to. */
public final class Workloads {
    /** Marks a Deployment or StatefulSet that runs the pods of its owner, in place of the owner's operator. */
    public static final String STAND_IN = "towtank/stand-in";

    private Workloads() {}

    /**
     * A pod's controller, or the controller of that ReplicaSet, or the CronJob of that Job. A bare or static pod is its
     * own workload, and so is a Deployment or StatefulSet that an operator owns, unless it is a {@link #STAND_IN}.
     *
     * @param object a pod, or an object that runs pods
     */
    public static Key<?> of(ApiServer server, ApiObject object) {
        Owner owner = object.meta().controller();
        if (owner == null || !(isPartOf(object.kind(), owner) || standsIn(object, owner))) {
            return object.key();
        }
        Key<?> key = server.kind(owner.apiVersion(), owner.kind()).key(object.namespace(), owner.name());
        boolean goesOn = object.kind().equals(Kind.POD)
                ? !owner.is(Kind.POD)
                : object.kind().equals(Kind.REPLICA_SET) && owner.is(Kind.DEPLOYMENT);
        ApiObject above = goesOn ? server.get(key) : null;
        return above == null ? key : of(server, above);
    }

    public static Key<?> of(ApiServer server, Key<?> key) {
        ApiObject object = server.get(key);
        return object == null ? key : of(server, object);
    }

    private static boolean standsIn(ApiObject object, Owner owner) {
        return object.meta().annotations().has(STAND_IN) && !WorkloadTemplate.isWorkload(owner) && !owner.is(Kind.POD);
    }

    private static boolean isPartOf(Kind<?> kind, Owner owner) {
        return kind.equals(Kind.POD)
                ? !owner.is(Kind.NODE)
                : kind.equals(Kind.REPLICA_SET) || (kind.equals(Kind.JOB) && owner.is(Kind.CRON_JOB));
    }
}
