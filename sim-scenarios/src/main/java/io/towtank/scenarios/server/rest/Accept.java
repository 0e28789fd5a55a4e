package io.towtank.scenarios.server.rest;

import io.towtank.scenarios.server.rest.OutputFormat.Form;
import io.towtank.scenarios.server.types.Protobuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is chosen of a request's {@code Accept} header: JSON wherever the client takes it, and otherwise protobuf. */
public final class Accept {
    private static final List<String> JSON = List.of("", "*/*", "application/*", "application/json");

    private final Form form;
    private final boolean protobuf;

    private Accept(Form form, boolean protobuf) {
        this.form = form;
        this.protobuf = protobuf;
    }

    public static boolean needsProtobuf(ApiRequest request) {
        Accept accept = of(request);
        return accept != null && accept.protobuf;
    }

    /** Returns null if the client takes nothing that is served. */
    static @Nullable Accept of(ApiRequest request) {
        Accept fallback = null;
        for (String type : request.accept().replace(" ", "").split(",", -1)) {
            List<String> parts = List.of(type.split(";", -1));
            Form form = parts.contains("as=Table")
                    ? Form.TABLE
                    : type.contains("as=" + OutputFormat.PARTIAL_OBJECT_METADATA) ? Form.METADATA : Form.OBJECTS;
            if (parts.contains("v=v1beta1")) {
                continue;
            }
            String mediaType = parts.get(0);
            if (JSON.contains(mediaType)) {
                return new Accept(form, false);
            } else if (fallback == null && mediaType.equals(Protobuf.MEDIA_TYPE) && form != Form.TABLE) {
                fallback = new Accept(form, true);
            }
        }
        return fallback;
    }

    Form form() {
        return form;
    }

    boolean protobuf() {
        return protobuf;
    }
}
