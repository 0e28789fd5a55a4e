package io.towtank.scenarios.server.rest;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.scenarios.report.format.Columns;
import java.util.List;
import java.util.function.Function;

/** A column of {@code kubectl get}. One with a priority above 0 is shown by {@code -o wide} alone. */
record Column(String name, String type, long priority, Function<Row, Object> cell) {
    static final String NONE = "<none>";
    static final Column NAME = of("Name", row -> row.object().name());
    static final Column AGE = of("Age", row -> row.age("metadata.creationTimestamp", "<unknown>"));

    /** An object, its fields as the client would see them, and the virtual time. */
    record Row(ApiObject object, Fields fields, long now) {
        String text(String path, String otherwise) {
            return JsonPath.text(fields, path, otherwise);
        }

        long number(String path) {
            return JsonPath.number(fields, path);
        }

        /** The objects that the path leads to. */
        List<Fields> objects(String path) {
            return JsonPath.all(fields, path).stream()
                    .filter(Fields.class::isInstance)
                    .map(Fields.class::cast)
                    .toList();
        }

        long time(String path) {
            try {
                return Times.parse(text(path, ""));
            } catch (BadInputException noTime) {
                return Times.NEVER;
            }
        }

        String age(String path, String otherwise) {
            return time(path) == Times.NEVER ? otherwise : Columns.age(time(path), now);
        }
    }

    static Column of(String name, Function<Row, Object> cell) {
        return new Column(name, "string", 0, cell);
    }

    static Column text(String name, String path, String otherwise) {
        return of(name, row -> row.text(path, otherwise));
    }

    static Column number(String name, String path) {
        return new Column(name, "integer", 0, row -> row.number(path));
    }

    static Column ratio(String name, String part, String whole) {
        return of(name, row -> row.number(part) + "/" + row.number(whole));
    }

    /** One of a definition's {@code additionalPrinterColumns}. */
    static Column custom(Fields declared) {
        String path = JsonPath.text(declared, "jsonPath", "");
        String type = JsonPath.text(declared, "type", "string");
        return new Column(
                JsonPath.text(declared, "name", ""),
                type,
                JsonPath.number(declared, "priority"),
                row -> type.equals("date")
                        ? row.age(path, "")
                        : JsonPath.all(row.fields(), path).stream().findFirst().orElse(Fields.NULL));
    }

    Column wide() {
        return new Column(name, type, 1, cell);
    }

    Fields definition() {
        return Fields.of(
                "name",
                name,
                "type",
                type,
                "format",
                name.equals("Name") ? "name" : "",
                "description",
                "",
                "priority",
                priority);
    }
}
