package io.towtank.core.manifest.reader;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.Fields;
import java.util.Map;

/** Converts between fabric8's objects and the simulator's. */
public final class Fabric8 {
    /** Modules on the class path are registered, since a custom resource may have fields of {@code java.time}. */
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .findAndAddModules()
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .build();

    private static final Fabric8Version MODELS =
            Fabric8Version.of(Fabric8Version.MODEL, HasMetadata.class.getClassLoader());

    private Fabric8() {}

    /** A copy of the object, whose errors name its kind and name in place of a file. */
    public static Document toDocument(HasMetadata object) {
        MODELS.checkForConversion();
        String name = object.getMetadata() == null ? null : object.getMetadata().getName();
        return Document.of(
                Fields.from(MAPPER.convertValue(object, Map.class)),
                object.getKind() + (name == null ? "" : " " + name));
    }

    public static <T> T fromFields(Fields fields, Class<T> type) {
        MODELS.checkForConversion();
        try {
            // This goes through text, since fabric8 refuses a Long for an int-or-string.
            return MAPPER.readValue(Json.text(fields), type);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("this is not a " + type.getName() + ": " + e.getOriginalMessage(), e);
        }
    }
}
