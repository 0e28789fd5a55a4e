package io.towtank.scenarios.server.types;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** A protobuf message as numbered fields. Of a field that comes more than once, the last value counts. */
record WireMessage(UnknownFieldSet fields) {

    static WireMessage parse(ByteString bytes) throws IOException {
        CodedInputStream input = bytes.newCodedInput();
        input.enableAliasing(true);
        UnknownFieldSet fields = UnknownFieldSet.parseFrom(input);
        input.checkLastTagWas(0);
        return new WireMessage(fields);
    }

    ByteString bytes(int number) {
        List<ByteString> values = fields.getField(number).getLengthDelimitedList();
        return values.isEmpty() ? ByteString.EMPTY : values.get(values.size() - 1);
    }

    String string(int number) {
        return bytes(number).toStringUtf8();
    }

    long varint(int number) {
        List<Long> values = fields.getField(number).getVarintList();
        return values.isEmpty() ? 0 : values.get(values.size() - 1);
    }

    static final class Builder {
        private final UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();

        Builder field(int number, UnknownFieldSet.Field values) {
            fields.addField(number, values);
            return this;
        }

        Builder bytes(int number, ByteString value) {
            return single(number, field -> field.addLengthDelimited(value));
        }

        Builder string(int number, String value) {
            return bytes(number, ByteString.copyFromUtf8(value));
        }

        Builder message(int number, Builder value) {
            return bytes(number, value.build());
        }

        Builder varint(int number, long value) {
            return single(number, field -> field.addVarint(value));
        }

        ByteString build() {
            return fields.build().toByteString();
        }

        private Builder single(int number, Consumer<UnknownFieldSet.Field.Builder> addValue) {
            UnknownFieldSet.Field.Builder field = UnknownFieldSet.Field.newBuilder();
            addValue.accept(field);
            return field(number, field.build());
        }
    }
}
