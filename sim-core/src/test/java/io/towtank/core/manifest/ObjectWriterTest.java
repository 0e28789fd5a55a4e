package io.towtank.core.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.manifest.reader.ObjectWriter;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Holds what is encoded once and repeated equal to writing each object afresh. */
class ObjectWriterTest {
    @Property(seed = "1", tries = 100)
    void givesTheSameBytesAsThePlainWay(@ForAll("objects") List<ApiObject> objects) throws IOException {
        JsonFactory factory = new JsonFactory();
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        ByteArrayOutputStream fast = new ByteArrayOutputStream();
        try (JsonGenerator plainJson = factory.createGenerator(plain);
                JsonGenerator fastJson = factory.createGenerator(fast)) {
            ObjectWriter writer = new ObjectWriter(factory, fastJson);
            for (ApiObject object : objects) {
                Json.write(object.toFields(), plainJson);
                writer.write(object);
            }
        }
        assertThat(fast.toString(StandardCharsets.UTF_8)).isEqualTo(plain.toString(StandardCharsets.UTF_8));
    }

    @Provide
    Arbitrary<List<ApiObject>> objects() {
        Arbitrary<String> texts = Arbitraries.of("", "a", "\"\\\n", "gr\u00fcn \ud83d\ude00", "half \ud83d");
        Arbitrary<Kind<?>> kinds = Arbitraries.of(List.of(Kind.POD, Kind.POD, Kind.NODE, Kind.CONFIG_MAP));
        return Combinators.combine(kinds, texts, texts, Arbitraries.of("", "n-1"), Arbitraries.of("", "10.0.0.1"))
                .<ApiObject>as((kind, image, message, node, address) -> kind.decode(Fields.of(
                        "metadata", Fields.of("name", "x"),
                        "spec", specOf(image).withUnlessZero("nodeName", node),
                        "status", statusOf(message).withUnlessZero("podIP", address))))
                .list()
                .ofMinSize(40);
    }

    private static Fields specOf(String image) {
        return image.isEmpty()
                ? Fields.EMPTY
                : Fields.of("containers", List.of(Fields.of("name", "main", "image", image)), "ratio", 0.1);
    }

    private static Fields statusOf(String message) {
        return message.isEmpty()
                ? Fields.EMPTY
                : Fields.of("conditions", List.of(Fields.of("type", "Ready", "status", "True", "message", message)));
    }
}
