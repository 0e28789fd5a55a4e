package io.towtank.plugins.karpenter;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** The rules of NodePools and NodeClaims. An object of an older version is only stored. */
final class KarpenterKinds extends KindRules<Unstructured> {
    KarpenterKinds(Kind<Unstructured> kind) {
        super(kind);
        addSubresources("status");
        addCategory("karpenter");
    }

    @Override
    public void validate(Unstructured object) {
        if (!KarpenterApi.isV1(object)) {
            return;
        }
        if (kind().equals(KarpenterApi.NODE_POOL)) {
            object.body().object("spec", spec -> new NodePool(object, null));
        } else {
            object.body().object("spec", ClaimSpec::of);
            validateStatusAndMetadata(object, object);
        }
    }

    @Override
    public void validateStatusAndMetadata(Unstructured before, Unstructured after) {
        after.body()
                .object(
                        "status",
                        status -> List.of(
                                Conditions.of(status),
                                status.string("nodeName", ""),
                                status.string("providerID", ""),
                                status.time("lastPodEventTime"),
                                status.object("capacity", Resources::of),
                                status.object("allocatable", Resources::of)));
        after.meta().annotations().time(KarpenterApi.TERMINATION_TIME);
    }
}
