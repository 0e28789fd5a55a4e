package io.towtank.core.manifest.reader;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodStatus;
import io.towtank.core.model.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Streams many objects as JSON, each just as {@link ApiObject#toFields()} has it. The parts that replicas or equal nodes
 * share are encoded once; {@code CodecBench} shows the gain. The values of Secrets are left out.
 */
public final class ObjectWriter {
    private static final int SLOT_BITS = 10;

    private final JsonFactory factory;
    private final JsonGenerator out;
    /** A direct-mapped cache. */
    private final @Nullable Part[] parts = new Part[1 << SLOT_BITS];

    /** A part is encoded on its second use, since most parts of a dump are used once. */
    private static final class Part {
        final Object key;
        final Fields fields;

        @Nullable
        SerializableString members;

        Part(Object key, Fields fields) {
            this.key = key;
            this.fields = fields;
        }
    }

    /** The generator must write bytes, and come from that factory. */
    public ObjectWriter(JsonFactory factory, JsonGenerator out) {
        this.factory = factory;
        this.out = out;
    }

    public void write(ApiObject object) throws IOException {
        if (object instanceof Pod pod) {
            start(pod);
            out.writeFieldName("spec");
            object(
                    pod.specFields(),
                    pod.specFields().hashCode(),
                    pod::specFields,
                    Fields.EMPTY.withUnlessZero("nodeName", pod.nodeName()));
            PodStatus common = pod.status().withOther(Fields.EMPTY);
            out.writeFieldName("status");
            object(
                    common,
                    hashOfTimes(common),
                    common::toFields,
                    pod.status()
                            .other()
                            .withDefault("qosClass", pod.spec().qosClass().toString()));
            out.writeEndObject();
        } else if (object instanceof Node node) {
            start(node);
            out.writeFieldName("spec");
            Json.write(node.spec(), out);
            out.writeFieldName("status");
            object(node.status(), node.status().hashCode(), node::status, Fields.EMPTY);
            out.writeEndObject();
        } else {
            // A client of the API may have written a Secret with its values.
            Json.write(Secrets.redacted(object.toFields()), out);
        }
    }

    private void start(ApiObject object) throws IOException {
        out.writeStartObject();
        out.writeStringField("apiVersion", object.kind().apiVersion());
        out.writeStringField("kind", object.kind().name());
        out.writeFieldName("metadata");
        Json.write(object.meta().toFields(), out);
    }

    /** The statuses of replicas differ in little else, and a status's own hash leaves them out. */
    private static int hashOfTimes(PodStatus status) {
        long hash = status.startTime();
        for (Condition condition : status.conditions().all()) {
            hash = hash * 31 + condition.since();
        }
        return Long.hashCode(hash);
    }

    /** Writes one object: the members that are cached under {@code key}, and then its own. */
    private void object(Object key, int hash, Supplier<Fields> shared, Fields own) throws IOException {
        out.writeStartObject();
        int slot = (hash * 0x9e3779b1) >>> (Integer.SIZE - SLOT_BITS);
        Part part = parts[slot];
        if (part == null || !part.key.equals(key)) {
            part = new Part(key, shared.get());
            parts[slot] = part;
            Json.writeMembers(part.fields, out);
        } else if (!part.fields.isEmpty()) {
            if (part.members == null) {
                part.members = encode(part.fields);
            }
            // The generator takes no notice of raw text, and so would leave out the comma.
            out.writeRaw(part.members);
            if (!own.isEmpty()) {
                out.writeRaw(',');
            }
        }
        Json.writeMembers(own, out);
        out.writeEndObject();
    }

    /** Encodes the members, without the braces around them. */
    private SerializableString encode(Fields fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = factory.createGenerator(bytes)) {
            Json.write(fields, json);
        }
        return new SerializedString(new String(bytes.toByteArray(), 1, bytes.size() - 2, StandardCharsets.UTF_8));
    }
}
