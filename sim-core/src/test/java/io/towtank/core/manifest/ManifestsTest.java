package io.towtank.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Manifests;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
    private static final String POD = """
        # A comment, café.
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
          labels:
            app: a
            app.kubernetes.io/name: b
        spec:
          containers:
          - name: one
          - name: two
            image: app
        """;

    private static List<Document> parse(String text) {
        return Manifests.parse(text, "f");
    }

    private static Fields only(String text) {
        assertThat(parse(text)).hasSize(1);
        return parse(text).get(0).content();
    }

    @Test
    void aFieldIsFoundAtItsPlaceOrThatOfTheNearestAroundIt() {
        Document.Locator locator = parse("---\n---\n" + POD).get(0).locator();

        assertThat(locator.locate("")).hasToString("f:4:1");
        assertThat(locator.locate("spec.containers[1].image")).hasToString("f:15:5");
        assertThat(locator.locate("spec.containers[0].image")).hasToString("f:13:5");
        assertThat(locator.locate("metadata.labels.app.kubernetes.io/name")).hasToString("f:10:5");
        assertThat(locator.locate("metadata.labels[app]")).hasToString("f:9:5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
    void encodingsMarksAndLineEndsChangeNothing(String charset) {
        for (String text : List.of(POD, "\uFEFF" + POD, "\uFEFF" + POD.replace("\n", "\r\n"))) {
            Document read = Manifests.read(new ByteArrayInputStream(text.getBytes(Charset.forName(charset))), "-")
                    .get(0);

            assertThat(read.content()).isEqualTo(only(POD));
            assertThat(read.locator().locate("spec.containers[1].image")).hasToString("-:13:5");
        }
    }

    @Test
    void anAccentInWindows1252DoesNotStopAFile() {
        byte[] bytes = POD.getBytes(Charset.forName("windows-1252"));

        assertThat(Manifests.read(new ByteArrayInputStream(bytes), "-").get(0).content())
                .isEqualTo(only(POD));
    }

    @Test
    void jsonAndYamlMixInALongFileAndKeepTheirLines() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 300; i++) {
            // Tabs are valid only in JSON, and the lengths put separators all over the reader's buffer.
            String padding = "x".repeat(i % 50 == 0 ? 70_000 : 7 * i);
            text.append("{\n\t\"kind\": \"A\", \"a\": \"" + padding + "\"}\r\n--- # next\r\nkind: B\n---\n");
        }
        List<Document> documents = parse(text.toString());

        assertThat(documents).hasSize(600);
        for (int i = 0; i < 300; i++) {
            assertThat(documents.get(2 * i).locator().locate("kind")).hasToString("f:" + (5 * i + 2) + ":2");
            assertThat(documents.get(2 * i + 1).position()).hasToString("f:" + (5 * i + 4) + ":1");
        }
    }

    @Test
    void scalarsAnchorsAndMergeKeysMeanWhatTheyMeanToKubectl() {
        Fields read = only("""
            base: &base {a: 1, b: 2}
            merged: {a: 5, <<: *base, b: 7}
            scalars: [no, "no", 1e3, 0755, 089, 0o17, 0x1F, 1_000, 1:30, 2001-01-01, 0.5, 1., 1e400, !!str 1]
            keys: {y: 1, 010: 3, gone: ~}
            """);

        assertThat(Json.text(read)).isEqualTo("""
            {"base":{"a":1,"b":2},"merged":{"a":1,"b":7},\
            "scalars":[false,"no",1000,493,89,15,31,1000,"1:30","2001-01-01",0.5,1,"1e400","1"],\
            "keys":{"true":1,"8":3}}\
            """);
    }

    @Test
    void theItemsOfATypedListGetItsKindThoughItComesLast() {
        List<Document> pods = parse("""
            {"apiVersion": "v1", "items": [
              {"metadata": {"name": "a"}, "spec": {"containers": [{"name": "c"}]}},
              {"metadata": {"name": "b"}, "spec": {"containers": [{"name": "c"}]}}], "kind": "PodList"}
            """);

        assertThat(pods).extracting(Document::kind).containsExactly("Pod", "Pod");
        assertThat(pods.get(1).locator().locate("metadata.name")).hasToString("f:3:17");
        assertThat(pods.get(1).content().object("spec"))
                .isSameAs(pods.get(0).content().object("spec"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"kind\": \"A\"}\n---\n{\"kind\": \"B\"}\n",
                "{\"kind\": \"A\"}{\"kind\": \"B\"}",
                "[{\"kind\": \"A\"}, {\"kind\": \"B\"}]",
                "{\"kind\": \"A\",}\n---\n{kind: B}",
                "{\"kind\": \"A\"}\n---\nkind: B",
                "{\"kind\": A}\n--- {\"kind\": 'B'} # flow style\n---",
                "%YAML 1.1\n---\nkind: A\n...\n%YAML 1.1\n---\nkind: B",
                "kind: A\n---\n# empty\n---\n\uFEFFkind: B",
                "kind: A\n\uFEFF---\nkind: B",
                "kind: List\nitems:\n- kind: A\n- {kind: List, items: [{kind: B}]}"
            })
    void everyWayToWriteTwoObjectsGivesTwo(String text) {
        assertThat(parse(text)).extracting(Document::kind).containsExactly("A", "B");
    }

    @Test
    void nullsAreKeptForAScenariosPatchesAlone() {
        assertThat(Json.text(only("{spec: {seed: null, steps: [{patch: {merge: {a: null}}}]}, status: null}")))
                .isEqualTo("{\"spec\":{\"steps\":[{\"patch\":{\"merge\":{\"a\":null}}}]}}");
    }

    @Test
    void ofTwoEqualKeysTheLastCountsWithAWarning() {
        Document read = parse("kind: Pod\na: 1\na: 2").get(0);

        assertThat(read.content().get("a")).isEqualTo(2L);
        assertThat(read.warnings()).containsExactly("f:3:1: duplicate field \"a\"; the last one counts");
    }

    @Test
    void aConfigurationInAConfigMapIsADocumentWithItsTruePlaces() {
        String map = """
            kind: ConfigMap
            data:
              policy.yaml: |
                kind: "DeschedulerPolicy"
                profiles:
                  - name: one
            """;

        assertThat(parse(map)).extracting(Document::kind).containsExactly("ConfigMap", "DeschedulerPolicy");
        assertThat(parse(map).get(1).locator().locate("profiles[0].name")).hasToString("f:6:9");
        List<Document> both = parse(map + "---\nkind: DeschedulerPolicy");
        assertThat(both).hasSize(2);
        assertThat(both.get(0).warnings())
                .containsExactly("f:4:5: this DeschedulerPolicy is ignored for the one at f:8:1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{kind: Secret, metadata: {annotations: {last-applied: hunter2}}, data: {password: hunter2}}",
                "{items: [{metadata: {}, strinData: {password: hunter2}}], kind: SecretList}",
                "{kind: Scenario, spec: {steps: [{apply: {stringData: {password: hunter2}, kind: Secret, metadata:"
                        + " {}}}]}}"
            })
    void aSecretKeepsItsKeysAndLosesItsValues(String text) {
        assertThat(Json.text(only(text))).contains("password").doesNotContain("hunter2");
    }

    @Test
    void aSecretsNullIsNoValue() {
        Fields secret = Fields.of("stringData", Fields.of("user", "a", "password", Fields.NULL));

        assertThat(Secrets.stored(secret).object("data")).isEqualTo(Fields.of("user", "YQ=="));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{\"password\": hunter2 ]", "password: *hunter2", "password: hunter2: x", "password: \"hunter2"})
    void noErrorQuotesTheText(String text) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageNotContaining("hunter2");
    }

    static Stream<Arguments> refusals() {
        StringBuilder laughs = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x]\n");
        for (int i = 1; i < 12; i++) {
            laughs.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(8) + "]\n");
        }
        return Stream.of(
                Arguments.of("a: 1\nb: {{ .Values.b }}", "f:2:", "helm template"),
                Arguments.of("{{- if .Values.on }}\na: 1\n{{- end }}", "f:1:", "helm template"),
                Arguments.of("NAME   READY   STATUS\nweb    1/1     Running", "f:1:1", "-o yaml"),
                Arguments.of("kind: A\na: 1\nkind: B", "f:3:1", "put a line with --- between"),
                Arguments.of("kind: Scenario\na: 1\na: 2", "f:3:1", "duplicate field \"a\""),
                Arguments.of("a:\n  b: 1\n c: 2", "f:3:2", "check the indentation"),
                Arguments.of("a:\n\tb: 1", "f:2:1", "TAB"),
                Arguments.of("a:\n\u00a0\u00a0b: 1", "f:2:1", "no-break spaces"),
                Arguments.of("a: 1\nb: \u0001", "f:2:4", "U+0001"),
                Arguments.of("a:\u00a01\nb: 2", "f:1:1", "no-break spaces"),
                Arguments.of("```yaml\na: 1\n```", "f:1:1", "Markdown"),
                Arguments.of("Pulled: example.com/web:1\nDigest: sha256:0\n---\na: 1", "f:1:1", "Pulled and Digest"),
                Arguments.of("NAME: web\r\nLAST DEPLOYED: now\r\n---\r\na: 1", "f:1:1", "helm get manifest"),
                Arguments.of("WARNING: it is insecure. Location: x\n---\na: 1", "f:1:1", "without 2>&1"),
                Arguments.of("// note\n{}", "f:1:1", "// comments"),
                Arguments.of("\u001f\uFFFD\b", "f:1:1", "compressed"),
                Arguments.of("a: 1\n---\n{\"a\": 1\n\"b\": 2}", "f:4:1", "not valid JSON"),
                Arguments.of("a: 1\n---\na: 1\nb: {{ .Values.b }}", "f:4:", "helm template"),
                Arguments.of("a: .inf", "f:1:4", "not finite"),
                Arguments.of("{\"items\": [\n{\"a\": 1", "f:2:", "cut off"),
                Arguments.of("{\"a\": 1\n\"b\": 2}", "f:2:1", "not valid JSON"),
                Arguments.of("kind: List\nitmes: []", "f:2:1", "did you mean \"items\"?"),
                Arguments.of("a: " + "[".repeat(5000), "f:1:", "limit of 200 levels"),
                Arguments.of("{\"a\":".repeat(5000), "f:1:", "limit of 200 levels"),
                Arguments.of(laughs.toString(), "f:7:", "aliases expand to more than the limit"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("refusals")
    void whatCannotBeReadIsRefusedWithItsPlaceAndCause(String text, String place, String cause) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(place)
                .hasMessageContaining(cause);
    }

    @Test
    void anEmptyFileIsNoEmptyCluster() {
        assertThatThrownBy(() -> Manifests.read(InputStream.nullInputStream(), "-"))
                .hasMessageStartingWith("-: this is empty");
    }

    @Test
    void anEndlessObjectIsRefused() {
        InputStream spaces = new InputStream() {
            @Override
            public int read() {
                return ' ';
            }

            @Override
            public int read(byte[] buffer, int offset, int length) {
                Arrays.fill(buffer, offset, offset + length, (byte) ' ');
                return length;
            }
        };
        InputStream endless = new SequenceInputStream(new ByteArrayInputStream("{\"a\":".getBytes(UTF_8)), spaces);

        assertThatThrownBy(() -> Manifests.read(endless, "-"))
                .hasMessage("-:1:1: this object is larger than the limit of 64 MiB");
    }

    @Test
    void aFolderIsReadInOrderAndAHugeFileNotAtAll(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("c.json"), "{\"kind\": \"C\"}");
        Files.writeString(folder.resolve("a.YML"), "kind: A");
        Files.writeString(Files.createDirectory(folder.resolve("b")).resolve("x.yaml"), "kind: B");
        Files.writeString(folder.resolve(".hidden.yaml"), "kind: X");
        Files.writeString(folder.resolve("README.md"), "text");
        assertThat(Manifests.read(folder)).extracting(Document::kind).containsExactly("A", "B", "C");

        try (RandomAccessFile sparse =
                new RandomAccessFile(folder.resolve("d.json").toFile(), "rw")) {
            sparse.setLength(5L << 30);
        }
        assertThatThrownBy(() -> Manifests.read(folder))
                .hasMessageEndingWith("d.json: this file is larger than the limit of 4 GiB");
    }
}
