package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Input;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What an arriving pod looks like, but for its name and its times. Equal pods share one model. */
final class PodMapping {
    private static final Form SPEC = Form.EMPTY
            .field("affinity", Types.OBJECT, "As in a Pod.")
            .field("runtimeClassName", Types.TEXT, "As in a Pod.")
            .field("schedulerName", Types.TEXT, "As in a Pod.")
            .field("terminationGracePeriodSeconds", Types.INTEGER, "As in a Pod.")
            .field("tolerations", Types.OBJECT.list(), "As in a Pod.")
            .field("topologySpreadConstraints", Types.OBJECT.list(), "As in a Pod.");

    private final Input source;
    private final CellTemplate namespace;
    private final CellTemplate priorityClass;
    private final CellTemplates labels;
    private final CellTemplates requests;
    private final CellTemplates nodeSelector;
    private final Map<Fields, Fields> specs = new HashMap<>();
    private final Map<Fields, Pod> models = new HashMap<>();

    /** A field of {@code own} takes the place of the source's. */
    PodMapping(Input source, Input own, Set<String> columns) {
        this.source = own.has("spec") ? own : source;
        namespace = new CellTemplate(field(source, own, "namespace"), columns);
        priorityClass = new CellTemplate(field(source, own, "priorityClassName"), columns);
        labels = new CellTemplates(field(source, own, "labels"), columns);
        requests = new CellTemplates(field(source, own, "requests"), columns);
        nodeSelector = new CellTemplates(field(source, own, "nodeSelector"), columns);
        if (this.source.has("spec")) {
            checkSpec(this.source);
        }
    }

    /** Arriving pods do not pass the door that checks manifests, and a slip in a field's name would go unseen. */
    private static void checkSpec(Input entry) {
        Input spec = SPEC.check(entry.get("spec"));
        refuseColumns(spec);
        entry.parsed(() -> {
            List<BadInputException> unknown =
                    new Schema().check(Fields.of("apiVersion", "v1", "kind", "Pod", "spec", spec.fields()));
            if (!unknown.isEmpty()) {
                throw unknown.get(0);
            }
            return spec;
        });
    }

    /** Taken as it is written, a column in a toleration or an affinity would match nothing. */
    private static void refuseColumns(Input value) {
        if (value.isObject()) {
            value.entries().values().forEach(PodMapping::refuseColumns);
        } else if (value.isList()) {
            value.elements().forEach(PodMapping::refuseColumns);
        } else if (value.isPresent() && CellTemplate.namesColumn(value.text())) {
            throw value.error(
                    "names a column, but spec is the same for all pods; use nodeSelector, or an entry for each spec");
        }
    }

    private static Input field(Input source, Input own, String key) {
        return (own.has(key) ? own : source).get(key);
    }

    /** The fields of a pod whose requests are of that type. */
    static Form form(ValueType amount) {
        return Form.EMPTY
                .field("namespace", Types.SCALAR, "default", "The pods' namespace.")
                .field("labels", Types.SCALAR.map(), "The pods' labels.")
                .field(
                        "requests",
                        amount.map(),
                        "What each pod requests. An extended resource gets a limit equal to its request.")
                .field("priorityClassName", Types.SCALAR, "The pods' PriorityClass.")
                .field("nodeSelector", Types.SCALAR.map(), "Labels that a pod's node must have.")
                .field("spec", SPEC.named("arrivalSpec"), "Further fields of the pods' spec, the same for all.");
    }

    Pod model(Row row) {
        Fields asked = requests.quantities(row);
        Fields.Builder limits = Fields.builder();
        // What cannot be overcommitted must have a limit that equals its request.
        asked.forEach((name, amount) ->
                limits.put(name, name.contains("/") || name.startsWith("hugepages-") ? amount : null));
        Fields resources = Fields.EMPTY.withUnlessZero("requests", asked).withUnlessZero("limits", limits.build());
        Fields spec = source.get("spec")
                .fields()
                .with("containers", List.of(Fields.of("name", "main", "image", "arrival:1", "resources", resources)))
                .with("restartPolicy", "Never")
                .withUnlessZero("priorityClassName", priorityClass.text(row))
                .withUnlessZero("nodeSelector", nodeSelector.texts(row));
        Fields metadata = Fields.of("name", "model")
                .withUnlessZero("namespace", namespace.text(row))
                .withUnlessZero("labels", labels.texts(row));
        return models.computeIfAbsent(
                Fields.of("metadata", metadata, "spec", specs.computeIfAbsent(spec, same -> same)),
                manifest -> source.parsed(() -> Kind.POD.decode(manifest)));
    }
}
