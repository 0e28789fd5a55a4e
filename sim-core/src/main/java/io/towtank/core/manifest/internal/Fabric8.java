package io.towtank.core.manifest.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.Fields;
import java.util.Map;

/** Converts between fabric8's objects and the simulator's. */
public final class Fabric8 {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private Fabric8() {}

    /** A copy of the object, whose errors name its kind and name in place of a file. */
    public static Document toDocument(HasMetadata object) {
        String name = object.getMetadata() == null ? null : object.getMetadata().getName();
        return Document.of(
                Fields.from(MAPPER.convertValue(object, Map.class)),
                object.getKind() + (name == null ? "" : " " + name));
    }

    public static <T> T fromFields(Fields fields, Class<T> type) {
        return MAPPER.convertValue(fields.toMap(), type);
    }
}
