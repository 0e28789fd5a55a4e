package io.towtank.core.manifest.reader;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Position;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads and writes the values that {@link Fields} holds as JSON. */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    public static void write(Object value, JsonGenerator out) throws IOException {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Fields fields) {
            out.writeStartObject();
            for (int i = 0; i < fields.size(); i++) {
                out.writeFieldName(fields.keyAt(i));
                write(fields.valueAt(i), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object element : list) {
                write(element, out);
            }
            out.writeEndArray();
        } else if (value instanceof Double fraction) {
            out.writeNumber(fraction);
        } else if (value instanceof Number whole) {
            out.writeNumber(whole.longValue());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (Fields.NULL.equals(value)) {
            out.writeNull();
        } else {
            throw new IllegalArgumentException(
                    "not a JSON value: " + value.getClass().getName());
        }
    }

    /** A value on one line, with its {@link Controls} escaped. */
    public static String text(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Controls.replace(text.toString(), Controls::escape);
    }

    /**
     * The one value of a text, with its nulls.
     *
     * @throws io.towtank.core.model.BadInputException which names the origin in place of a file
     */
    public static Object parseValue(String text, String origin) {
        try {
            return ValueBuilder.only(new JsonTokens(new StringReader(text), new Position(origin, 1, 1)), "JSON");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@link #parseValue}, for a text that must be an object. */
    public static Fields parse(String text, String origin) {
        Object value = parseValue(text, origin);
        if (value instanceof Fields fields) {
            return fields;
        }
        throw Fields.mismatch("an object", value).at(Position.of(origin));
    }
}
