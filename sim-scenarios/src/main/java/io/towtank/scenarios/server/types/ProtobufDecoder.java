package io.towtank.scenarios.server.types;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** Turns protobuf messages into JSON values. Fields that this release does not have are dropped, as upstream. */
final class ProtobufDecoder {
    // A JSON body has the same limits.
    private static final int MAX_NESTING = 200;
    private static final int MAX_KEYS = 10_000;
    private static final DateTimeFormatter MICRO_TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private ProtobufDecoder() {}

    static Object message(ApiType type, ByteString bytes, int depth) throws IOException {
        if (depth > MAX_NESTING) {
            throw new BadInputException("the object is nested more than " + MAX_NESTING + " levels deep");
        }
        UnknownFieldSet wire = WireMessage.parse(bytes).fields();
        Fields.Builder object = Fields.builder();
        Object chosen = type.isUnion() ? type.fields().get(0).zero() : Fields.NULL;
        for (ApiField field : type.fields()) {
            if (!wire.hasField(field.number())) {
                continue;
            }
            Object value = field(field, wire.getField(field.number()), depth + 1);
            if (type.isUnion()) {
                chosen = value;
            } else if (field.isInline()) {
                object.putAll((Fields) value);
            } else if (!isOmitted(field, value)) {
                object.put(field.name(), value);
            }
        }
        return type.isUnion() ? chosen : object.build();
    }

    /** Go sends each field that is no pointer, so there a zero means that the field is not set. */
    private static boolean isOmitted(ApiField field, Object value) {
        boolean omitsZero = field.shape() == ApiField.Shape.VALUE
                && !field.alwaysWritten()
                && List.of("string", "bytes", "bool", "int32", "int64").contains(field.type());
        return value.equals(Fields.NULL) || (omitsZero && value.equals(field.zero()));
    }

    private static Object field(ApiField field, UnknownFieldSet.Field wire, int depth) throws IOException {
        if (field.shape() == ApiField.Shape.MAP) {
            return map(field, wire.getLengthDelimitedList(), depth + 1);
        }
        List<Object> values = values(field, wire, field.shape() == ApiField.Shape.LIST ? depth + 1 : depth);
        if (values.isEmpty()) {
            throw new IOException("wrong wire type for field " + field.name());
        }
        return field.shape() == ApiField.Shape.LIST ? List.copyOf(values) : values.get(values.size() - 1);
    }

    private static Fields map(ApiField field, List<ByteString> entries, int depth) throws IOException {
        if (entries.size() > MAX_KEYS) {
            throw new BadInputException(field.name() + " has more than " + MAX_KEYS + " keys");
        }
        Fields.Builder map = Fields.builder();
        for (ByteString bytes : entries) {
            WireMessage entry = WireMessage.parse(bytes);
            map.put(entry.string(1), delimited(field, entry.bytes(2), depth));
        }
        return map.build();
    }

    private static List<Object> values(ApiField field, UnknownFieldSet.Field wire, int depth) throws IOException {
        List<Object> values = new ArrayList<>();
        switch (field.type()) {
            case "bool" -> wire.getVarintList().forEach(value -> values.add(value != 0));
            case "int32" -> wire.getVarintList().forEach(value -> values.add((long) value.intValue()));
            case "int64" -> values.addAll(wire.getVarintList());
            case "double" -> wire.getFixed64List().forEach(bits -> values.add(number(Double.longBitsToDouble(bits))));
            default -> {
                for (ByteString bytes : wire.getLengthDelimitedList()) {
                    values.add(delimited(field, bytes, depth));
                }
            }
        }
        return values;
    }

    private static Object number(double value) {
        if (!Double.isFinite(value)) {
            throw new BadInputException(value + " is no number of JSON");
        } else if (value == (double) (long) value) {
            return (long) value;
        }
        return value;
    }

    private static Object delimited(ApiField field, ByteString bytes, int depth) throws IOException {
        return switch (field.type()) {
            case "string" -> bytes.toStringUtf8();
            case "bytes" -> Base64.getEncoder().encodeToString(bytes.toByteArray());
            case "quantity" -> WireMessage.parse(bytes).string(1);
            case "duration" -> Durations.format(WireMessage.parse(bytes).varint(1));
            case "time", "microTime" -> bytes.isEmpty() ? Fields.NULL : time(field, WireMessage.parse(bytes));
            case "intOrString" -> {
                WireMessage either = WireMessage.parse(bytes);
                yield either.varint(1) == 0 ? (Object) (long) (int) either.varint(2) : either.string(3);
            }
            case "json" -> {
                String text = WireMessage.parse(bytes).string(1);
                yield text.isEmpty() ? Fields.NULL : Json.parseValue(text, field.name());
            }
            default -> message(field.message(), bytes, depth);
        };
    }

    private static String time(ApiField field, WireMessage time) throws IOException {
        try {
            Instant second = Instant.ofEpochSecond(time.varint(1));
            return field.type().equals("time")
                    ? second.toString()
                    : MICRO_TIME.format(second.plusNanos(time.varint(2)));
        } catch (DateTimeException outOfRange) {
            throw new IOException(field.name() + " is no valid time", outOfRange);
        }
    }
}
