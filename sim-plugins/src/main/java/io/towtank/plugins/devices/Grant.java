package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A device that is given to a request. */
record Grant(Demand demand, Device device) {
    /** The {@code status.allocation} of a claim that has got these. */
    static Fields allocation(Unstructured claim, List<Grant> grants) {
        Fields devices = Fields.EMPTY
                .withUnlessZero("results", grants.stream().map(Grant::result).toList())
                .withUnlessZero(
                        "config",
                        config(
                                claim,
                                grants.stream().map(Grant::demand).distinct().toList()));
        return Fields.of("devices", devices).with("nodeSelector", nodeSelector(grants));
    }

    private Fields result() {
        return Fields.of(
                        "request",
                        demand.request().name(),
                        "driver",
                        device.id.driver(),
                        "pool",
                        device.id.pool(),
                        "device",
                        device.id.name())
                .with("adminAccess", demand.request().hasAdminAccess() ? true : null);
    }

    private static List<Fields> config(Unstructured claim, List<Demand> chosen) {
        List<Fields> config = new ArrayList<>();
        for (Demand demand : chosen) {
            for (Fields each : demand.deviceClass().spec().objects("config")) {
                config.add(each.with("source", "FromClass")
                        .with("requests", List.of(demand.request().name())));
            }
        }
        for (Fields each : claim.spec().object("devices").objects("config")) {
            if (chosen.stream().anyMatch(demand -> demand.request().isCoveredBy(each))) {
                config.add(each.with("source", "FromClaim"));
            }
        }
        return config;
    }

    /** Selects the nodes that all the devices reach; null if that is every node. */
    private static @Nullable Fields nodeSelector(List<Grant> grants) {
        Set<Fields> onLabels = new LinkedHashSet<>();
        Set<Fields> onFields = new LinkedHashSet<>();
        for (Grant grant : grants) {
            Slice slice = grant.device().slice;
            if (!slice.nodeName().isEmpty()) {
                Fields named = Fields.of("key", "metadata.name", "operator", "In", "values", List.of(slice.nodeName()));
                return Fields.of("nodeSelectorTerms", List.of(Fields.of("matchFields", List.of(named))));
            }
            for (Fields term : slice.spec.object("nodeSelector").objects("nodeSelectorTerms")) {
                onLabels.addAll(term.objects("matchExpressions"));
                onFields.addAll(term.objects("matchFields"));
            }
        }
        Fields term = Fields.EMPTY
                .withUnlessZero("matchExpressions", List.copyOf(onLabels))
                .withUnlessZero("matchFields", List.copyOf(onFields));
        return term.isEmpty() ? null : Fields.of("nodeSelectorTerms", List.of(term));
    }
}
