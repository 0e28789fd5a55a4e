package io.towtank.scenarios.traces;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Position;
import io.towtank.core.model.Resources;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** An entry of a scenario's {@code nodes}: one node for each row of a CSV file. */
public record NodeTable(List<Document> nodes) {
    public static final Form FORM = Sheet.FORM
            .field("name", Types.SCALAR, "The node's name. The default is node-1, node-2 and so on.")
            .required(
                    "allocatable",
                    Types.QUANTITY.or(CellTemplate.TYPE).map().with("minProperties", 1),
                    "What pods can have of the node. The unit follows the cell, as in ${mem}Mi.")
            .field("labels", Types.SCALAR.map(), "The node's labels. An empty cell leaves one out.");

    private static final int MOST_NODES = 100_000;

    /** The file is read once, however many copies are made of the scenario. */
    public static NodeTable of(Input source) {
        FORM.check(source);
        return source.fields().isEmpty()
                ? read(source)
                : source.fields().decoded(NodeTable.class, same -> read(source));
    }

    private static NodeTable read(Input source) {
        if (source.get("allocatable").fields().isEmpty()) {
            throw source.get("allocatable").error("is required");
        }
        Set<String> columns = new LinkedHashSet<>();
        CellTemplate names = new CellTemplate(source.get("name"), columns);
        CellTemplates allocatable = new CellTemplates(source.get("allocatable"), columns);
        CellTemplates labels = new CellTemplates(source.get("labels"), columns);
        List<Document> nodes = new ArrayList<>();
        Sheet.read(source, columns, MOST_NODES, row -> {
            String name = names.isGiven() ? names.text(row) : "node-" + (nodes.size() + 1);
            Fields own = Fields.builder()
                    .put("kubernetes.io/arch", "amd64")
                    .put("kubernetes.io/os", "linux")
                    .put(Labels.HOSTNAME, name)
                    .putAll(labels.texts(row))
                    .build();
            Fields room = allocatable.quantities(row, Resources.CPU, Resources.MEMORY);
            Position position = row.position();
            nodes.add(new Document(
                    Fields.of(
                            "apiVersion",
                            "v1",
                            "kind",
                            "Node",
                            "metadata",
                            Fields.of("name", name, "labels", own),
                            "status",
                            Fields.of("allocatable", room)),
                    path -> position));
        });
        return new NodeTable(List.copyOf(nodes));
    }
}
