package io.towtank.core.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.manifest.reader.Yaml;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ReaderPropertiesTest {
    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "{", "}", "[", "]", "{\"a\":", "\"", "'", ",", ": ", "- ", "? ", "\n", "\n  ", "\t", " ", "---",
                        "...", "&x ", "*x", "<<", "!!int ", "!", "|", ">", "#", "%", "\\", "\\U", "\\x", "items",
                        "kind", "List", "no", "null", "1", "0x", "e", ".inf", "\r", "\u0085", "\uFEFF", "😀")
                .list()
                .ofMaxSize(14)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 2000, seed = "1")
    void anyTextIsReadOrRefusedWithItsPlace(@ForAll("texts") String text) {
        Throwable thrown = catchThrowable(() -> Manifests.parse(text, "f"));

        if (thrown != null) {
            assertThat(thrown).isInstanceOf(BadInputException.class).hasMessageStartingWith("f:");
        }
    }

    @Property(tries = 500, seed = "1")
    void whatIsWrittenReadsBackTheSame(@ForAll("texts") String text, @ForAll long number) {
        Fields fields = Fields.of("data", Fields.of(text, List.of(text, number, 0.5, true, Fields.EMPTY, List.of())));

        assertThat(Json.parse(Json.text(fields), "f")).isEqualTo(fields);
        assertThat(Manifests.parse(Yaml.text(List.of(fields, fields)), "f"))
                .extracting(Document::content)
                .containsExactly(fields, fields);
    }
}
