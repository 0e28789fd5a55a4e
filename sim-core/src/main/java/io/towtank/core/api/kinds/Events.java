package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Locale;

final class Events extends KindRules<Unstructured> {
    Events() {
        super(StockKinds.builtIn("Event"));
        addSelectableFields("reason", "type", "source", "reportingComponent");
        for (String part : List.of("kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath")) {
            addSelectableFields("involvedObject." + part);
        }
    }

    @Override
    public void validateName(String name) {}

    @Override
    public String fieldValue(Unstructured event, String field) {
        return field.equals("source")
                ? new FieldPath("source.component").text(event.body(), super.fieldValue(event, "reportingComponent"))
                : super.fieldValue(event, field);
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.of(
                        "Last Seen",
                        row -> row.age(
                                "series.lastObservedTime",
                                row.age("lastTimestamp", row.age("eventTime", "<unknown>")))),
                Column.text("Type", "type", ""),
                Column.text("Reason", "reason", ""),
                Column.of(
                        "Object",
                        row -> row.text("involvedObject.kind", "").toLowerCase(Locale.ROOT) + "/"
                                + row.text("involvedObject.name", "")),
                Column.text("Subobject", "involvedObject.fieldPath", "").wide(),
                Column.of("Source", row -> row.text("source.component", row.text("reportingComponent", "")))
                        .wide(),
                Column.of("Message", row -> row.text("message", "").strip()),
                Column.of("First Seen", row -> row.age("firstTimestamp", row.age("eventTime", "<unknown>")))
                        .wide(),
                Column.of("Count", row -> row.text("series.count", row.text("count", "1")))
                        .wide(),
                Column.NAME.wide());
    }
}
