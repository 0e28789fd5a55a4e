package io.towtank.plugins.controllers.dump;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Infers a StatefulSet: its ordinals from its pods' names, and its claim templates from their volumes. */
final class MissingStatefulSet {
    private static final Fields ANY_CLAIM = Fields.of(
            "accessModes", List.of("ReadWriteOnce"), "resources", Fields.of("requests", Fields.of("storage", "1Gi")));

    private MissingStatefulSet() {}

    /** Gives {@code null} if the ordinals have a gap, which the controller would fill with pods that may exist. */
    static @Nullable Unstructured of(OwnedPods pods, ApiServer server) {
        String prefix = pods.owner().name() + "-";
        IntSummaryStatistics ordinals = new IntSummaryStatistics();
        for (Pod pod : pods.all()) {
            String ending = pod.name().startsWith(prefix) ? pod.name().substring(prefix.length()) : "";
            if (!ending.matches("0|[1-9]\\d{0,8}")) {
                return null;
            }
            ordinals.accept(Integer.parseInt(ending));
        }
        if (ordinals.getMax() - ordinals.getMin() + 1 != pods.all().size()) {
            return null;
        }
        Pod model = pods.model();
        List<Fields> volumes = new ArrayList<>();
        List<Fields> templates = new ArrayList<>();
        for (Fields volume : model.spec().volumes()) {
            String name = volume.string("name", "");
            String claim = volume.object("persistentVolumeClaim").string("claimName", "");
            if (claim.equals(name + "-" + model.name())) {
                Unstructured given = server.get(Kind.PERSISTENT_VOLUME_CLAIM.key(model.namespace(), claim));
                Fields spec = given == null ? ANY_CLAIM : given.spec().without("volumeName");
                templates.add(Fields.of("metadata", Fields.of("name", name), "spec", spec));
            } else {
                volumes.add(volume);
            }
        }
        Fields podSpec = pods.podSpec().without("hostname").without("subdomain").withUnlessZero("volumes", volumes);
        return pods.ownerWith(pods.spec(podSpec)
                .with("replicas", pods.all().size())
                .with("ordinals", ordinals.getMin() == 0 ? null : Fields.of("start", ordinals.getMin()))
                .withUnlessZero("serviceName", model.specFields().get("subdomain"))
                .withUnlessZero("volumeClaimTemplates", templates));
    }
}
