package io.towtank.core.api.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.Deletion;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** How a deleted object lingers: for its grace period, and while it has finalizers. */
final class Termination {
    private static final List<String> PERMANENT_NAMESPACES = List.of("default", "kube-public", "kube-system");

    private Termination() {}

    /** The object as a delete call leaves it. A second call can name a shorter grace period, or change the policy. */
    static ApiObject begin(ApiObject object, Deletion options, long now) {
        Meta meta = object.meta();
        long grace = object instanceof Pod pod ? graceSeconds(pod, options) : 0;
        if (!meta.isTerminating()) {
            meta = meta.withDeletion(now + Times.seconds(grace), grace);
        } else if (options.graceSeconds() != null && grace < meta.deletionGraceSeconds()) {
            long firstAsked = meta.deletionTime() - Times.seconds(meta.deletionGraceSeconds());
            meta = meta.withDeletion(firstAsked + Times.seconds(grace), grace);
        }
        boolean inGracePeriod = object.isTerminating() && meta.deletionGraceSeconds() > 0;
        if (options.propagation() != Deletion.Propagation.BACKGROUND && !inGracePeriod) {
            meta = options.propagation() == Deletion.Propagation.ORPHAN
                    ? meta.withoutFinalizer(Deletion.FOREGROUND_FINALIZER).withFinalizer(Deletion.ORPHAN_FINALIZER)
                    : meta.withoutFinalizer(Deletion.ORPHAN_FINALIZER).withFinalizer(Deletion.FOREGROUND_FINALIZER);
        }
        if (object instanceof Unstructured namespace && object.kind().equals(Kind.NAMESPACE)) {
            if (PERMANENT_NAMESPACES.contains(object.name())) {
                throw ApiException.forbidden(object.key(), "", "this namespace may not be deleted");
            }
            return namespace
                    .withStatus(namespace.status().with("phase", "Terminating"))
                    .withMeta(meta);
        }
        return object.withMeta(meta);
    }

    /** Whether nothing holds the object any longer. */
    static boolean isOver(ApiObject object) {
        Meta meta = object.meta();
        if (!meta.isTerminating()
                || meta.deletionGraceSeconds() > 0
                || !meta.finalizers().isEmpty()) {
            return false;
        }
        return !(object instanceof Unstructured namespace
                && object.kind().equals(Kind.NAMESPACE)
                && !namespace.spec().list("finalizers").isEmpty());
    }

    private static long graceSeconds(Pod pod, Deletion options) {
        if (!pod.isBound() || pod.isFinished()) {
            return 0;
        }
        Long asked = options.graceSeconds();
        long seconds = asked == null ? pod.spec().gracePeriodSeconds() : asked;
        return seconds < 0 ? 1 : seconds;
    }
}
