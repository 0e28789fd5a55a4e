package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.pod;
import static io.towtank.core.api.Cluster.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.towtank.core.Manifests;
import io.towtank.core.api.patch.Patches;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplyTest {
    private static Fields json(String text) {
        return Json.parse(text.replace('`', '"'), "test");
    }

    private static void patch(Cluster cluster, String yaml) {
        Document patch = Manifests.parse(yaml, "patch").get(0);
        cluster.server()
                .patch(
                        Kind.DEPLOYMENT.key("web"),
                        old -> Patches.apply(
                                cluster.sim().service(Kinds.class), old, Patches.Type.STRATEGIC, patch, warning -> {}));
    }

    @Test
    void whatWasAppliedIsResetOrRemovedAndTheRestIsKept() {
        String two = "containers: [{name: app, image: a}, {name: old, image: a}]";
        Cluster cluster = Cluster.of(workload(Kind.DEPLOYMENT, "replicas: 1, minReadySeconds: 5", two));
        patch(
                cluster,
                "{spec: {replicas: 9, paused: true, template: {spec: {containers: [{name: injected, image: a}]}}},"
                        + " status: {replicas: 9}}");

        cluster.sim().apply(workload(Kind.DEPLOYMENT, "replicas: 1", APP));

        Unstructured web = cluster.get(Kind.DEPLOYMENT, "web");
        assertThat(web.spec().get("replicas")).isEqualTo(1L);
        assertThat(web.spec().keys()).contains("paused").doesNotContain("minReadySeconds");
        assertThat(PodSpec.of(web.spec().object("template").object("spec")).containers())
                .extracting(Container::name)
                .containsExactly("injected", "app");
        assertThat(web.status()).isEqualTo(Fields.of("replicas", 9));
    }

    @Test
    void applyingTheSameAgainWritesNothing() {
        String all = String.join(
                "\n---\n",
                workload(Kind.DEPLOYMENT, "", APP),
                workload(
                        Kind.STATEFUL_SET,
                        "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce],"
                                + " resources: {requests: {storage: 1Gi}}}}]",
                        APP),
                pod("p", "tolerations: [{key: a}], containers: [{name: a, image: a, resources: {limits: {cpu: 0.5}}}]"),
                object(Kind.JOB, "j", "spec: {template: {spec: {restartPolicy: Never, " + APP + "}}}"),
                object(Kind.SERVICE, "s", "spec: {ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}"));
        Cluster cluster = Cluster.of(all);
        String digest = cluster.sim().digest();

        cluster.sim().apply(all);

        assertThat(cluster.sim().digest()).isEqualTo(digest);
    }

    @Test
    void goingOverToRecreateDropsTheDefaultedRollingUpdate() {
        Cluster cluster = Cluster.of(workload(Kind.DEPLOYMENT, "", APP));

        cluster.sim().apply(workload(Kind.DEPLOYMENT, "strategy: {type: Recreate}", APP));

        assertThat(cluster.spec(Kind.DEPLOYMENT, "web").object("strategy")).isEqualTo(Fields.of("type", "Recreate"));
    }

    @Test
    void nothingIsWrittenWhenALaterDocumentIsInvalid() {
        Cluster cluster = Cluster.of();

        assertThatThrownBy(() -> cluster.sim().apply(pod("good", APP) + "\n---\n" + pod("bad", "")))
                .hasMessageStartingWith("yaml:3:");
        assertThat(cluster.sim().pods()).isEmpty();
    }

    @Test
    void aSecretFromJavaKeepsItsValuesForClients() {
        Cluster cluster = Cluster.of();

        cluster.sim()
                .apply(new SecretBuilder()
                        .withNewMetadata()
                        .withName("s")
                        .endMetadata()
                        .addToStringData("key", "hunter2")
                        .build());

        assertThat(cluster.get(Kind.SECRET, "s").body().object("data")).isEqualTo(Fields.of("key", "aHVudGVyMg=="));
    }

    @Test
    void noErrorQuotesTheValueOfASecretFromJava() {
        Document secret = Document.of(
                json("{`apiVersion`: `v1`, `kind`: `Secret`, `metadata`: {`name`: `s`}, `data`: `hunter2`}"), "test");

        assertThatThrownBy(() -> Cluster.of().sim().applyDocuments(List.of(secret)))
                .hasMessageContaining("data: expected an object")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aPatchIsCheckedAgainstTheSchema() {
        assertThatThrownBy(() -> patch(Cluster.of(workload(Kind.DEPLOYMENT, "", APP)), "spec: {replicas: many}"))
                .hasMessage("patch:1:8: spec.replicas: expected a whole number, but found \"many\"");
    }

    @Test
    void aMergePatchReplacesListsAndRemovesNulls() {
        assertThat(Patches.merge(
                        json("{`a`:{`b`:1,`c`:2},`env`:[{`name`:`x`}]}"),
                        json("{`a`:{`b`:null},`env`:[{`name`:`y`}]}")))
                .isEqualTo(json("{`a`:{`c`:2},`env`:[{`name`:`y`}]}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {`env`:[{`name`:`b`,`value`:`1`}]}                      | [{`name`:`a`},{`name`:`b`,`value`:`1`}]
        {`env`:[{`name`:`c`}]}                                  | [{`name`:`c`},{`name`:`a`},{`name`:`b`}]
        {`env`:[{`name`:`a`,`$patch`:`delete`}]}                | [{`name`:`b`}]
        {`env`:[{`name`:`c`},{`$patch`:`replace`}]}             | [{`name`:`c`}]
        {`$setElementOrder/env`:[{`name`:`b`},{`name`:`a`}]}    | [{`name`:`b`},{`name`:`a`}]
        """)
    void aStrategicPatchMergesListsByTheirKey(String patch, String env) {
        assertThat(Patches.strategic(
                        new KindRules<>(Kind.POD) {}, json("{`env`:[{`name`:`a`},{`name`:`b`}]}"), json(patch)))
                .isEqualTo(json("{`env`:" + env + "}"));
    }
}
