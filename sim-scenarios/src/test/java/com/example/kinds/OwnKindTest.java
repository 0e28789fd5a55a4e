package com.example.kinds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.Docs;
import io.towtank.core.Simulation;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Adds a kind and an admission plugin as a user does, and a kind by its definition. */
class OwnKindTest {
    private static final String DEFINITION = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: widgets.example.com}
            spec:
              group: example.com
              scope: Namespaced
              names: {kind: Widget, plural: widgets}
              versions:
              - name: v1
                served: true
                storage: true
                subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
                schema:
                  openAPIV3Schema:
                    type: object
                    properties:
                      spec:
                        type: object
                        required: [colour]
                        properties:
                          colour: {type: string, enum: [red, blue]}
                          size: {type: integer, default: 1, multipleOf: 1, maximum: 9}
                          note: {type: string}
            ---
            """;

    private static String widget(String metadata, String spec) {
        return "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w" + metadata + "}, spec: {" + spec + "}}";
    }

    private static Fields spec(Simulation sim) {
        return sim.server().list(new Widgets().kind()).get(0).spec();
    }

    @Test
    void aKindBringsItsNamesDefaultsValidationAndScale() {
        Simulation sim = Simulation.builder()
                .with(new Widgets())
                .add(widget("", "colour: red"))
                .build();
        assertThat(spec(sim)).isEqualTo(Fields.of("colour", "red", "size", 1));

        sim.scale("wg/w", 3);

        assertThat(spec(sim).get("size")).isEqualTo(3L);
        assertThatThrownBy(() -> sim.apply(widget("", "colour: blue")))
                .hasMessageContaining("spec.colour: Invalid value: \"blue\": field is immutable");
        assertThatThrownBy(() -> sim.apply(widget("2", "colour: green")))
                .hasMessageContaining("yaml:1:")
                .hasMessageContaining("spec.colour: Unsupported value");
    }

    @Test
    void aCustomResourceFromAFileIsPrunedDefaultedValidatedAndScaled() {
        Simulation sim = Simulation.builder()
                .add(DEFINITION + widget("", "colour: red, size: null, shape: round"))
                .build();
        assertThat(spec(sim)).isEqualTo(Fields.of("colour", "red", "size", 1));
        assertThat(sim.warnings()).anyMatch(text -> text.contains("unknown field \"spec.shape\""));

        sim.scale("widget/w", 3);

        assertThat(spec(sim).get("size")).isEqualTo(3L);
        assertThatThrownBy(() -> sim.scale("widget/w", 10)).hasMessageContaining("spec.size: Invalid value: 10");
        assertThatThrownBy(() -> sim.apply(widget("2", "size: 1"))).hasMessageContaining("spec.colour: Required value");
    }

    @Test
    void anObjectOfADumpMayKeepAValueThatItsSchemaNowRefuses() {
        Simulation sim = Simulation.builder()
                .add(DEFINITION + widget(", uid: u", "colour: green"))
                .build();

        sim.scale("widget/w", 2);

        assertThat(spec(sim)).isEqualTo(Fields.of("colour", "green", "size", 2));
        assertThatThrownBy(() -> sim.apply(widget("", "colour: pink")))
                .hasMessageContaining("spec.colour: Unsupported value: \"pink\"");
    }

    @Test
    void whatAnAdmissionPluginAddsIsDefaultedAndValidated() {
        AdmissionPlugin sidecars = new AdmissionPlugin() {
            @Override
            public ApiObject mutate(ApiObject object, Request request) {
                Fields proxy = Fields.of("name", "proxy", "image", "proxy:1");
                return object instanceof Pod pod && request.isNew()
                        ? pod.withSpec(Edits.including(pod.specFields(), "containers", proxy))
                        : object;
            }

            @Override
            public void validate(ApiObject object, Request request) {
                if (object.labels().has("banned")) {
                    throw ApiException.forbidden(object.key(), "metadata.labels", "it is banned");
                }
            }
        };
        String pod = "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: %s, image: i}]}}";
        Simulation sim = Simulation.builder()
                .with(sidecars)
                .add(pod.formatted("a", "app"))
                .build();

        assertThat(sim.server()
                        .list(Kind.POD)
                        .get(0)
                        .specFields()
                        .objects("containers")
                        .get(1)
                        .get("imagePullPolicy"))
                .isEqualTo("IfNotPresent");
        assertThatThrownBy(() -> sim.apply(pod.formatted("b", "proxy"))).hasMessageContaining("Duplicate value");
        assertThatThrownBy(() -> sim.apply(pod.formatted("c, labels: {banned: x}", "app")))
                .hasMessageContaining("is forbidden: it is banned");
    }

    @Test
    void theManualShowsThisKind() throws IOException {
        String source = Files.readString(Path.of("src/test/java/com/example/kinds/Widgets.java"));

        assertThat(Files.readString(Docs.page("plugins.md"))).contains(source.substring(source.indexOf("public")));
    }
}
