package io.towtank.scenarios.server.types;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.time.Instant;
import java.util.Base64;
import java.util.List;

/** Turns JSON values into protobuf messages. */
final class ProtobufEncoder {
    private ProtobufEncoder() {}

    static WireMessage.Builder message(ApiType type, Object value) {
        WireMessage.Builder message = new WireMessage.Builder();
        for (ApiField field : type.fields()) {
            Object inner = type.isUnion()
                    ? member(field, value)
                    : field.isInline()
                            ? value
                            : as(Fields.class, value, type.name()).get(field.name());
            if (field.number() > 0 && inner != null && !inner.equals(Fields.NULL)) {
                message.field(field.number(), field(field, inner));
            }
        }
        return message;
    }

    /** The value of one field of a union. A schema in the place of a boolean implies true. */
    private static Object member(ApiField field, Object value) {
        if (field.type().equals("bool")) {
            return !value.equals(false);
        }
        boolean fits = field.shape() == ApiField.Shape.LIST ? value instanceof List : value instanceof Fields;
        return fits ? value : Fields.NULL;
    }

    private static UnknownFieldSet.Field field(ApiField field, Object value) {
        UnknownFieldSet.Field.Builder wire = UnknownFieldSet.Field.newBuilder();
        switch (field.shape()) {
            case MAP ->
                as(Fields.class, value, field.name())
                        .forEach((key, entry) -> wire.addLengthDelimited(new WireMessage.Builder()
                                .string(1, key)
                                .bytes(2, delimited(field, entry))
                                .build()));
            case LIST -> {
                List<?> list = as(List.class, value, field.name());
                list.forEach(element -> add(wire, field, element));
            }
            case POINTER, VALUE -> add(wire, field, value);
        }
        return wire.build();
    }

    private static void add(UnknownFieldSet.Field.Builder wire, ApiField field, Object value) {
        switch (field.type()) {
            case "bool" -> wire.addVarint(as(Boolean.class, value, field.name()) ? 1 : 0);
            case "int32", "int64" ->
                wire.addVarint(as(Number.class, value, field.name()).longValue());
            case "double" ->
                wire.addFixed64(Double.doubleToLongBits(
                        as(Number.class, value, field.name()).doubleValue()));
            default -> wire.addLengthDelimited(delimited(field, value));
        }
    }

    private static ByteString delimited(ApiField field, Object value) {
        return switch (field.type()) {
            case "string" -> ByteString.copyFromUtf8(as(String.class, value, field.name()));
            case "bytes" -> base64(field, as(String.class, value, field.name()));
            default -> nested(field, value).build();
        };
    }

    private static WireMessage.Builder nested(ApiField field, Object value) {
        WireMessage.Builder message = new WireMessage.Builder();
        return switch (field.type()) {
            case "quantity" -> message.string(1, value.toString());
            case "duration" -> message.varint(1, Durations.parse(value.toString()));
            case "json" -> message.string(1, Json.text(value));
            case "time", "microTime" -> {
                Instant time = Times.toInstant(Times.parse(value.toString()));
                yield message.varint(1, time.getEpochSecond()).varint(2, time.getNano());
            }
            case "intOrString" ->
                value instanceof Number number
                        ? message.varint(1, 0).varint(2, number.longValue())
                        : message.varint(1, 1).string(3, as(String.class, value, field.name()));
            default -> message(field.message(), value);
        };
    }

    private static ByteString base64(ApiField field, String text) {
        try {
            return ByteString.copyFrom(Base64.getMimeDecoder().decode(text));
        } catch (IllegalArgumentException malformed) {
            throw new BadInputException(field.name() + " is not in base64");
        }
    }

    /** The error does not quote the value, which may be a Secret's. */
    private static <T> T as(Class<T> type, Object value, String name) {
        if (!type.isInstance(value)) {
            throw new BadInputException(name + " has a value of the wrong type");
        }
        return type.cast(value);
    }
}
