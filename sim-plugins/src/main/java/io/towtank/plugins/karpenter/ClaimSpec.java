package io.towtank.plugins.karpenter;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import java.util.List;

/**
 * The spec of a NodeClaim, which is also that of a NodePool's template.
 *
 * @param expireAfter nanoseconds, or {@link Times#FOREVER}; so is {@code terminationGracePeriod}
 */
record ClaimSpec(
        Fields nodeClass,
        Requirements requirements,
        List<Taint> taints,
        List<Taint> startupTaints,
        Resources requests,
        long expireAfter,
        long terminationGracePeriod) {
    static final String DEFAULT_EXPIRY = "720h";

    static ClaimSpec of(Fields spec) {
        return spec.decoded(ClaimSpec.class, ClaimSpec::read);
    }

    private static ClaimSpec read(Fields spec) {
        Fields nodeClass = spec.object("nodeClassRef");
        for (String field : List.of("group", "kind", "name")) {
            if (nodeClass.string(field, "").isEmpty()) {
                throw new BadInputException("Required value").under(field).under("nodeClassRef");
            }
        }
        return new ClaimSpec(
                nodeClass,
                Requirements.read(spec),
                spec.objects("taints", Taint::of),
                spec.objects("startupTaints", Taint::of),
                spec.object("resources", resources -> resources.object("requests", Resources::of)),
                KarpenterApi.duration(spec, "expireAfter", DEFAULT_EXPIRY),
                KarpenterApi.duration(spec, "terminationGracePeriod", "Never"));
    }

    /** The API group of the node class, which names the cloud provider. */
    String provider() {
        return nodeClass.string("group", "");
    }
}
