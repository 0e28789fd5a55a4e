package io.towtank.plugins.standins;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Infers the labels that an operator would give to a resource's pods, from the selectors that name the resource. */
record OperatorLabels(ApiServer server, Kinds kinds, Unstructured resource) {
    static final List<Kind<Unstructured>> SELECTING = List.of(Kind.SERVICE, Kind.POD_DISRUPTION_BUDGET);

    /** The labels of each selector that asks for nothing but the resource's name and kind, and finds no other pods. */
    Fields infer(Fields podSpec) {
        List<Selector> selectors = new ArrayList<>();
        addSelectors(podSpec, selectors);
        selectors.removeIf(selector -> !names(selector));
        unmatched().forEach(object -> selectors.add(object.selector()));
        Fields labels = Fields.EMPTY;
        for (Selector selector : selectors) {
            if (selector.requirements().stream().allMatch(this::isObvious)) {
                for (Requirement requirement : selector.requirements()) {
                    labels = labels.with(requirement.key(), requirement.values().get(0));
                }
            }
        }
        return labels;
    }

    /** Reports the selectors that name the resource and still find no pods. */
    void reportUnmatched(Reporter reporter) {
        for (Unstructured object : unmatched()) {
            String text = "the " + object.kind().name() + " " + object.name() + " selects " + object.selector()
                    + ", which the pods of its stand-in lack; they have the labels that the resource has";
            reporter.report(StandIns.BEYOND
                    .about(resource.key(), text)
                    .affecting(List.of(object.key()))
                    .unless(() -> findsPods(object.selector())));
        }
    }

    private boolean isObvious(Requirement requirement) {
        return requirement.operator() == Requirement.Operator.IN
                && requirement.values().size() == 1
                && List.of(resource.name(), resource.kind().name().toLowerCase(Locale.ROOT))
                        .contains(requirement.values().get(0));
    }

    private boolean names(Selector selector) {
        return selector.requirements().stream().anyMatch(each -> each.values().contains(resource.name()));
    }

    private List<Unstructured> unmatched() {
        return SELECTING.stream()
                .flatMap(kind -> server.list(kind).stream())
                .filter(object -> object.namespace().equals(resource.namespace())
                        && names(object.selector())
                        && !findsPods(object.selector()))
                .toList();
    }

    private boolean findsPods(Selector selector) {
        return server.kinds().stream()
                .filter(kind -> kind.equals(Kind.POD) || kinds.of(kind).hasPodTemplate())
                .flatMap(kind -> server.list(kind).stream())
                .filter(object -> object.namespace().equals(resource.namespace()))
                .anyMatch(object -> selector.matches(
                        object instanceof Unstructured workload
                                ? WorkloadTemplate.podTemplate(workload)
                                        .object("metadata")
                                        .object("labels", Labels::of)
                                : object.labels()));
    }

    /** The pods keep away from each other, or spread. A pod affinity is about the pods of others. */
    private static void addSelectors(Object value, List<Selector> into) {
        if (value instanceof Fields fields) {
            if (fields.has("labelSelector")) {
                into.add(Selector.at(fields, "labelSelector"));
            }
            fields.without("podAffinity").forEach((key, inner) -> addSelectors(inner, into));
        } else if (value instanceof List<?> list) {
            list.forEach(element -> addSelectors(element, into));
        }
    }
}
