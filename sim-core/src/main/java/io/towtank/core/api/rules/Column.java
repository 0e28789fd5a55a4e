package io.towtank.core.api.rules;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A column of {@code kubectl get}. One with a priority above 0 is shown by {@code -o wide} alone. */
public record Column(String name, String type, long priority, Function<Row, Object> cell) {
    public static final String NONE = "<none>";
    public static final Column NAME = of("Name", row -> row.object().name());
    public static final Column AGE =
            of("Age", row -> Columns.age(row.object().meta().creationTime(), row.now()));

    /** An object, its fields as the client would see them, and the virtual time. */
    public record Row(ApiObject object, Fields fields, long now) {
        public String text(String path, String otherwise) {
            return new FieldPath(path).text(fields, otherwise);
        }

        public long number(String path) {
            return new FieldPath(path).number(fields);
        }

        public List<Fields> objects(String path) {
            List<Object> found = new FieldPath(path).all(fields);
            return found.stream()
                    .filter(Fields.class::isInstance)
                    .map(Fields.class::cast)
                    .toList();
        }

        public long time(String path) {
            try {
                return Times.parse(text(path, ""));
            } catch (BadInputException noTime) {
                return Times.NEVER;
            }
        }

        public String age(String path, String otherwise) {
            return time(path) == Times.NEVER ? otherwise : Columns.age(time(path), now);
        }
    }

    public static Column of(String name, Function<Row, Object> cell) {
        return new Column(name, "string", 0, cell);
    }

    public static Column text(String name, String path, String otherwise) {
        FieldPath parsed = new FieldPath(path);
        return of(name, row -> parsed.text(row.fields(), otherwise));
    }

    public static Column number(String name, String path) {
        return new Column(name, "integer", 0, row -> row.number(path));
    }

    public static Column ratio(String name, String part, String whole) {
        return of(name, row -> row.number(part) + "/" + row.number(whole));
    }

    public static String joined(Stream<String> parts) {
        String text = parts.collect(Collectors.joining(","));
        return text.isEmpty() ? NONE : text;
    }

    public Column wide() {
        return new Column(name, type, 1, cell);
    }
}
