package io.towtank.scenarios.server;

import static io.towtank.scenarios.server.Rig.DEPLOYMENTS;
import static io.towtank.scenarios.server.Rig.PODS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.towtank.core.Workload;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.report.format.JsonReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class Fabric8ClientTest {
    private static final String WEB = DEPLOYMENTS + "/web";

    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    @Test
    void whatAClientReadsItCanWriteBackUnchanged() {
        rig.sim.apply(Path.of("src/test/resources/io/towtank/scenarios/server/every-kind.yaml"));
        rig.sim.apply(Workload.deployment("web", 1));
        rig.sim.runFor(Duration.ofMinutes(1));
        long version = rig.sim.journal().lastId();

        try (KubernetesClient client = rig.api.newClient()) {
            for (Class<? extends HasMetadata> type : List.of(
                    Pod.class,
                    Node.class,
                    Namespace.class,
                    Deployment.class,
                    StatefulSet.class,
                    Job.class,
                    Service.class)) {
                assertThat(client.resources(type).resources()).isNotEmpty().allSatisfy(each -> {
                    client.resource(each.get()).update();
                    client.resource(each.get()).updateStatus();
                });
            }
        }
        // Go's clients write out empty structures and times.
        Fields pod = rig.get(PODS + "/db-0").body();
        rig.put(PODS + "/db-0", pod.edit("spec", spec -> spec.withDefault("securityContext", Fields.EMPTY)))
                .is(200);
        Fields web = rig.get(WEB).body();
        rig.put(
                        WEB,
                        web.edit(
                                "spec",
                                spec -> spec.edit(
                                        "template",
                                        template -> template.edit(
                                                        "metadata",
                                                        metadata -> metadata.with("creationTimestamp", Fields.NULL))
                                                .edit(
                                                        "spec",
                                                        inner -> inner.with(
                                                                "containers",
                                                                inner.objects(
                                                                        "containers",
                                                                        each -> each.withDefault(
                                                                                "resources", Fields.EMPTY)))))))
                .is(200);

        assertThat(rig.sim.journal().entries())
                .filteredOn(entry -> entry.id() > version)
                .isEmpty();
    }

    @Test
    void aSecretThatAClientWritesIsReadBackAndLetsItsPodStart() {
        var sim = Scenario.parse("""
                {apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, towtank: {requireConfigMapsAndSecrets: true}}
                ---
                {apiVersion: v1, kind: Node, metadata: {name: node}, status: {allocatable: {cpu: 1, memory: 1Gi, pods: 9}}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, envFrom: [{secretRef: {name: s}}]}]}}
                """).start(1).simulation();
        sim.runFor(Duration.ofMinutes(1));
        try (KubernetesApi api = KubernetesApi.serve(sim);
                KubernetesClient client = api.newClient()) {
            assertThat(client.pods().withName("p").isReady()).isFalse();
            client.resource(new SecretBuilder()
                            .withNewMetadata()
                            .withName("s")
                            .addToAnnotations("a", "b")
                            .endMetadata()
                            .addToStringData("k", "hi")
                            .build())
                    .create();
            sim.runFor(Duration.ofMinutes(3));

            assertThat(client.secrets().withName("s").get().getData()).isEqualTo(Map.of("k", "aGk="));
            assertThat(client.secrets().withName("s").get().getMetadata().getAnnotations())
                    .containsKey("a");
            assertThat(client.pods().withName("p").isReady()).isTrue();
        }
    }

    @Test
    void noResultShowsASecretThatAClientOrAStepHasWritten() throws IOException {
        Play play = Scenario.parse("""
                {apiVersion: v1, kind: Secret, metadata: {name: patched}}
                ---
                apiVersion: towtank/v1
                kind: Scenario
                spec: {steps: [{at: 1s, patch: {target: secret/patched, merge: {data: {k: aHVudGVy}}}}]}
                """).start(1);
        play.simulation().runUntilSettled();
        try (KubernetesApi api = KubernetesApi.serve(play.simulation());
                KubernetesClient client = api.newClient()) {
            client.resource("apiVersion: v1\nkind: Secret\nmetadata: {name: written}\ndata: {k: aHVudGVy}")
                    .create();
            assertThat(client.secrets().withName("patched").get().getData()).isEqualTo(Map.of("k", ""));
        }
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        JsonReport.write(play.stop(), json);

        assertThat(json.toString(StandardCharsets.UTF_8)).contains("written").doesNotContain("aHVudGVy");
    }
}
