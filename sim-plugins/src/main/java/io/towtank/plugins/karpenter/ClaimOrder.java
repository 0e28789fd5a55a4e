package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;

/**
 * A NodeClaim that is yet to be created.
 *
 * @param choices the instance types that it allows, cheapest first
 */
record ClaimOrder(
        ClaimTemplate template,
        Requirements requirements,
        Resources requests,
        List<Catalogue.Choice> choices,
        List<Pod> pods) {

    ClaimOrder withChoices(List<Catalogue.Choice> fewer) {
        return new ClaimOrder(template, requirements, requests, fewer, pods);
    }

    /** A copy with the types that cost less than that, whichever of their offerings is launched. */
    ClaimOrder cheaperThan(double price) {
        List<Catalogue.Choice> cheaper = new ArrayList<>();
        for (int i = 0; i < choices.size() && choices.get(i).price() < price; i++) {
            if (choices.get(i).worstPrice() < price) {
                cheaper.add(choices.get(i));
            }
        }
        return withChoices(cheaper);
    }

    boolean allowsSpot() {
        return requirements.get(Offering.CAPACITY_TYPE).has(Offering.SPOT);
    }

    ClaimOrder onSpot() {
        List<Catalogue.Choice> left = new ArrayList<>();
        for (Catalogue.Choice choice : choices) {
            List<Offering> spot =
                    choice.offerings().stream().filter(Offering::isSpot).toList();
            if (!spot.isEmpty()) {
                left.add(Catalogue.Choice.of(choice.type(), spot));
            }
        }
        Requirements narrowed = requirements.and(Offering.CAPACITY_TYPE, ValueSet.in(List.of(Offering.SPOT)));
        return new ClaimOrder(template, narrowed, requests, left, pods);
    }

    boolean meetsMinValues() {
        return Catalogue.unmetMinValues(choices, requirements).isEmpty();
    }

    List<String> typeNames() {
        return choices.stream().map(choice -> choice.type().name()).toList();
    }

    Unstructured toObject() {
        NodePool pool = template.pool;
        List<String> capacityTypes = choices.stream()
                .flatMap(choice -> choice.offerings().stream())
                .map(Offering::capacityType)
                .distinct()
                .toList();
        Requirements all = requirements
                .and(InstanceType.LABEL, ValueSet.in(typeNames()))
                .and(Offering.CAPACITY_TYPE, ValueSet.in(capacityTypes));
        Fields spec = pool.claimSpec()
                .with("requirements", all.toFields())
                .with("resources", Fields.of("requests", requests.toFields()));
        return Unstructured.of(
                KarpenterApi.NODE_CLAIM,
                pool.claimMeta().withGenerateName(pool.name() + "-"),
                Fields.of("apiVersion", KarpenterApi.VERSION, "spec", spec));
    }
}
