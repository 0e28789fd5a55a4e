package io.towtank.scenarios.server;

import static io.towtank.scenarios.server.Rig.MAPS;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.scenarios.server.Rig.Reply;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CustomResourcesTest {
    private static final String DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    private static final String SITES = "/apis/example.com/v1/namespaces/default/websites";

    private final Rig rig = new RestRig();

    @BeforeEach
    void define() throws IOException {
        rig.get(SITES).is(404);
        Reply defined = rig.post(DEFINITIONS, Files.readString(Rig.DEFINITION)).is(201);
        assertThat(defined.at("status.conditions[?(@.type=='Established')].status"))
                .isEqualTo("True");
    }

    @Test
    void theSchemaPrunesDefaultsAndValidates() {
        assertThat(rig.post(SITES, "{metadata: {name: a}, spec: {image: i, colour: red}, status: {ready: 1}}")
                        .is(201)
                        .body()
                        .without("metadata")
                        .toString())
                .contains("spec={image=i, replicas=1}")
                .doesNotContain("status");
        assertThat(refusal("{}")).isEqualTo("spec.image");
        assertThat(refusal("{image: I}")).isEqualTo("spec.image");
        assertThat(refusal("{image: i, replicas: -1}")).isEqualTo("spec.replicas");
        assertThat(refusal("{image: i, replicas: two}")).isEqualTo("spec.replicas");
        assertThat(refusal("{image: i, routes: [{path: /, mode: ajar}]}")).isEqualTo("spec.routes[0].mode");
        rig.post(DEFINITIONS, "{metadata: {name: x.example.com}, spec: {group: example.com}}")
                .is(422);
    }

    @Test
    void anObjectFromAFileIsReadWithItsDefaults() {
        rig.sim.apply("{apiVersion: example.com/v1, kind: Website, metadata: {name: a}, spec: {image: i}}");

        assertThat(rig.get(SITES + "/a").at("spec.replicas")).isEqualTo("1");
    }

    private String refusal(String spec) {
        return rig.post(SITES, "{metadata: {name: b}, spec: " + spec + "}")
                .is(422)
                .at("details.causes[0].field");
    }

    @Test
    void onlyTheSpecCountsAsAGeneration() {
        rig.post(SITES, "{metadata: {name: a}, spec: {image: i}}");

        assertThat(rig.merge(SITES + "/a/status", "{status: {ready: 1}}").at("metadata.generation"))
                .isEqualTo("1");
        assertThat(rig.merge(SITES + "/a", "{metadata: {labels: {a: b}}}").at("metadata.generation"))
                .isEqualTo("1");
        assertThat(rig.merge(SITES + "/a/scale", "{spec: {replicas: 3}}").at("status.replicas"))
                .isEqualTo("1");
        assertThat(rig.get(SITES + "?fieldSelector=spec.image%3Di").at("items[0].metadata.generation"))
                .isEqualTo("2");
        rig.send("PATCH", SITES + "/a", "application/strategic-merge-patch+json", "{spec: {replicas: 1}}")
                .is(415);
    }

    @Test
    void managersShareAListThatTheSchemaGivesKeys() {
        for (String path : new String[] {"a", "b"}) {
            rig.send(
                    "PATCH",
                    SITES + "/s?fieldManager=" + path,
                    "application/apply-patch+yaml",
                    "{apiVersion: example.com/v1, kind: Website, metadata: {name: s}, spec: {image: i, routes: [{path: "
                            + path + "}]}}");
        }

        assertThat(rig.get(SITES + "/s").at("spec.routes[*].path")).isEqualTo("a,b");
    }

    @Test
    void aFinalizerHoldsTheObjectItsDependentsAndItsDefinition() {
        String uid = rig.post(SITES, "{metadata: {name: a, finalizers: [example.com/f]}, spec: {image: i}}")
                .at("metadata.uid");
        rig.post(
                        MAPS,
                        "{metadata: {name: m, ownerReferences: [{apiVersion: example.com/v1, kind: Website, name: a, uid: "
                                + uid + "}]}}")
                .is(201);

        rig.delete(DEFINITIONS + "/websites.example.com").is(200);
        rig.sim.runUntilSettled();
        assertThat(rig.get(SITES + "/a").at("metadata.deletionTimestamp")).isNotEmpty();
        rig.get(MAPS + "/m").is(200);
        rig.merge(SITES + "/a", "{metadata: {finalizers: [example.com/f, example.com/g]}}")
                .is(422);

        rig.merge(SITES + "/a", "{metadata: {finalizers: []}}").is(200);
        rig.sim.runUntilSettled();
        rig.get(MAPS + "/m").is(404);
        rig.get(SITES).is(404);
        assertThat(rig.get("/apis").at("groups[*].name")).doesNotContain("example.com");
    }
}
