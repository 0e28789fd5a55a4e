package io.towtank.core.gaps;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.rules.ScaleTarget;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** The parts of built-in objects, other than pod templates, that are stored and do not act. */
final class ObjectGaps {

    static final Gap OLD_METRICS = new Gap(
            "hpa-annotations", "An autoscaler of `autoscaling/v1` has metrics or a behavior in its annotations.");

    private final ApiServer server;
    private final Kinds kinds;
    private final Reporter reporter;

    ObjectGaps(ApiServer server, Kinds kinds, Reporter reporter) {
        this.server = server;
        this.kinds = kinds;
        this.reporter = reporter;
    }

    void inResource(Unstructured object) {
        if (!object.kind().equals(Kind.HORIZONTAL_POD_AUTOSCALER)) {
            return;
        }
        if (object.meta().annotations().has("autoscaling.alpha.kubernetes.io/metrics")
                || object.meta().annotations().has("autoscaling.alpha.kubernetes.io/behavior")) {

            String text =
                    "the metrics and behavior in the annotations of autoscaling/v1 are ignored; use autoscaling/v2";
            reporter.report(OLD_METRICS
                    .about(object.key(), text)
                    .affecting(List.of(ScaleTarget.of(object).key(kinds))));
        }
        Owner owner = object.meta().controller();
        if (owner != null
                && owner.kind().equals("ScaledObject")
                && object.spec().objects("metrics").stream().anyMatch(metric -> metric.has("external"))
                && server.get(server.kind(owner.apiVersion(), owner.kind()).key(object.namespace(), owner.name()))
                        == null) {
            reporter.report(
                    AddOns.KEDA.about(
                            object.key(),
                            "its ScaledObject is not in the input, so nothing scales its target to or from zero; add scaledobjects to the dump"));
        }
    }
}
