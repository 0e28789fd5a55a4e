package io.towtank.scenarios.server.types;

import com.google.protobuf.ByteString;
import io.towtank.core.api.ApiException;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.util.Objects;

/** Kubernetes' protobuf encoding: a prefix, and then a message that holds the object's type and its bytes. */
public final class Protobuf {
    public static final String MEDIA_TYPE = "application/vnd.kubernetes.protobuf";
    private static final ByteString PREFIX = ByteString.copyFromUtf8("k8s\0");

    private Protobuf() {}

    /** Only the built-in kinds have this encoding. */
    public static boolean canEncode(Fields object) {
        return ApiTypes.of(object) != null;
    }

    /**
     * Returns the JSON that a Go client would have sent for the same object, without its nulls.
     *
     * @throws BadInputException if the bytes are malformed
     * @throws ApiException if their kind is not built in
     */
    public static Fields decode(byte[] body) {
        ByteString bytes = ByteString.copyFrom(body);
        if (!bytes.startsWith(PREFIX)) {
            throw new BadInputException("provided data does not appear to be a protobuf message, expected prefix k8s");
        }
        try {
            WireMessage envelope = WireMessage.parse(bytes.substring(PREFIX.size()));
            WireMessage typeMeta = WireMessage.parse(envelope.bytes(1));
            Fields identity = Fields.of("apiVersion", typeMeta.string(1), "kind", typeMeta.string(2));
            ApiType type = ApiTypes.of(identity);
            if (type == null || !(ProtobufDecoder.message(type, envelope.bytes(2), 0) instanceof Fields content)) {
                throw new ApiException(
                        415,
                        "UnsupportedMediaType",
                        "no kind \"" + typeMeta.string(2) + "\" of version \"" + typeMeta.string(1)
                                + "\" has a protobuf encoding");
            }
            return Fields.builder().putAll(identity).putAll(content).build();
        } catch (IOException malformed) {
            throw new BadInputException("the protobuf message is malformed: " + malformed.getMessage());
        }
    }

    /** Throws {@link BadInputException} if a value does not fit its field. */
    public static byte[] encode(Fields object) {
        return enveloped(object).toByteArray();
    }

    /** A watch's event has no envelope, but its object has. */
    public static byte[] encodeEvent(Fields event) {
        return new WireMessage.Builder()
                .string(1, event.string("type", ""))
                .message(2, new WireMessage.Builder().bytes(1, enveloped(event.object("object"))))
                .build()
                .toByteArray();
    }

    private static ByteString enveloped(Fields object) {
        WireMessage.Builder typeMeta = new WireMessage.Builder()
                .string(1, object.string("apiVersion", ""))
                .string(2, object.string("kind", ""));
        return PREFIX.concat(new WireMessage.Builder()
                .message(1, typeMeta)
                .message(2, ProtobufEncoder.message(Objects.requireNonNull(ApiTypes.of(object)), object))
                .build());
    }
}
