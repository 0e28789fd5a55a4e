package io.towtank.scenarios.server.types;

import io.towtank.core.model.Fields;
import java.util.List;

/**
 * A field of an {@link ApiType}.
 *
 * @param number its number in protobuf, or 0 if only JSON has it
 * @param name its name in JSON
 * @param type a scalar in lower case, or the full name of an {@link ApiType}
 * @param alwaysWritten whether Go writes its zero value in JSON
 */
record ApiField(int number, String name, Shape shape, String type, boolean alwaysWritten, boolean required) {

    enum Shape {
        LIST("[]"),
        MAP("{}"),
        POINTER("*"),
        VALUE("");

        private final String prefix;

        Shape(String prefix) {
            this.prefix = prefix;
        }

        static Shape of(String type) {
            for (Shape shape : values()) {
                if (type.startsWith(shape.prefix)) {
                    return shape;
                }
            }
            return VALUE;
        }
    }

    /** Reads {@code number:name:type[:flags]}, where a type of the same API version lacks that version. */
    static ApiField parse(String text, String apiVersion) {
        String[] parts = text.split(":", -1);
        Shape shape = Shape.of(parts[2]);
        String type = parts[2].substring(shape.prefix.length());
        String flags = parts.length > 3 ? parts[3] : "";
        return new ApiField(
                Integer.parseInt(parts[0]),
                parts[1],
                shape,
                Character.isUpperCase(type.charAt(0)) ? apiVersion + "." + type : type,
                flags.contains("a"),
                flags.contains("r"));
    }

    /** Whether JSON has the fields of this one's type in its place. */
    boolean isInline() {
        return name.isEmpty();
    }

    boolean isMessage() {
        return type.indexOf('.') >= 0;
    }

    ApiType message() {
        return ApiTypes.named(type);
    }

    /** The JSON of a field that is not set. */
    Object zero() {
        return switch (shape) {
            case LIST -> List.of();
            case MAP -> Fields.EMPTY;
            case POINTER -> Fields.NULL;
            case VALUE ->
                switch (type) {
                    case "string", "bytes" -> "";
                    case "bool" -> false;
                    case "int32", "int64", "double", "intOrString" -> 0L;
                    case "quantity" -> "0";
                    case "duration" -> "0s";
                    case "time", "microTime", "json" -> Fields.NULL;
                    default -> message().isUnion() ? message().fields().get(0).zero() : Fields.EMPTY;
                };
        };
    }
}
