package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.pod;
import static io.towtank.core.api.Cluster.podWith;
import static io.towtank.core.api.Cluster.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import io.towtank.core.model.HostPort;
import io.towtank.core.model.Kind;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Toleration;
import io.towtank.core.model.Unstructured;
import org.junit.jupiter.api.Test;

class DefaultsTest {
    @Test
    void aLimitBecomesTheRequestInCanonicalForm() {
        PodSpec spec = Cluster.of(podWith("p", "limits: {cpu: 1.5, memory: 1024Mi}, requests: {cpu: 0.0001}"))
                .getPod("p")
                .spec();

        assertThat(spec.containers().get(0).fields().object("resources").object("requests"))
                .isEqualTo(Fields.of("cpu", "1m", "memory", "1Gi"));
        assertThat(spec.tolerations()).extracting(Toleration::seconds).containsExactly(300L, 300L);
    }

    @Test
    void podLevelLimitsRequestTheContainersTotalOrElseTheLimit() {
        String spec =
                "resources: {limits: {cpu: 4, memory: 1Gi}}, containers: [{name: a, image: a, resources: {requests:"
                        + " {cpu: 1}}}]";

        assertThat(Cluster.of(pod("p", spec))
                        .getPod("p")
                        .specFields()
                        .object("resources")
                        .object("requests"))
                .isEqualTo(Fields.of("cpu", "1", "memory", "1Gi"));
    }

    @Test
    void classesActThoughTheyComeLaterInTheFile() {
        PodSpec spec = Cluster.of(
                        pod(
                                "p",
                                "runtimeClassName: vm, hostNetwork: true, containers: [{name: a, image: a, ports:"
                                        + " [{containerPort: 80}]}]"),
                        object(Kind.PRIORITY_CLASS, "usual", "value: 7, globalDefault: true"),
                        object(
                                Kind.RUNTIME_CLASS,
                                "vm",
                                "handler: vm, overhead: {podFixed: {cpu: 250m}}, scheduling: {nodeSelector: {vm: x}}"))
                .getPod("p")
                .spec();

        assertThat(spec.priority()).isEqualTo(7);
        assertThat(spec.requests().cpu()).isEqualTo(250);
        assertThat(spec.fields().object("nodeSelector")).isEqualTo(Fields.of("vm", "x"));
        assertThat(spec.hostPorts()).extracting(HostPort::port).containsExactly(80);
    }

    @Test
    void equalPodsShareOneSpecUntilAClassChanges() {
        Cluster cluster = Cluster.of(
                object(Kind.PRIORITY_CLASS, "usual", "value: 7, globalDefault: true"),
                pod("a", APP),
                pod("b", "nodeName: node, " + APP));
        cluster.sim()
                .apply(new PodBuilder()
                        .withNewMetadata()
                        .withName("c")
                        .endMetadata()
                        .withNewSpec()
                        .addNewContainer()
                        .withImage("app:1")
                        .withName("app")
                        .endContainer()
                        .endSpec()
                        .build());
        assertThat(cluster.getPod("b").spec())
                .isSameAs(cluster.getPod("a").spec())
                .isSameAs(cluster.getPod("c").spec());

        cluster.server().delete(Kind.PRIORITY_CLASS.key("usual"), Deletion.DEFAULT);
        cluster.sim().apply(pod("d", APP));

        assertThat(cluster.getPod("d").spec().priority()).isZero();
    }

    @Test
    void podsWithHostNamesKeepTheirOwnClaims() {
        String spec = APP + ", hostname: HOST, volumes: [{name: tmp}, {name: data, persistentVolumeClaim: {claimName:"
                + " 'CLAIM', readOnly: true}}, {name: log, persistentVolumeClaim: {claimName: log-HOST}}]";
        Cluster cluster = Cluster.of(
                pod("a", spec.replace("HOST", "a").replace("CLAIM", "data-a")),
                pod("b", spec.replace("HOST", "b").replace("CLAIM", "data-b")));

        assertThat(cluster.getPod("a").claimNames()).containsExactly("data-a", "log-a");
        assertThat(cluster.getPod("b").spec().volumes())
                .containsExactly(
                        Fields.of("name", "tmp", "emptyDir", Fields.EMPTY),
                        Fields.of(
                                "name",
                                "data",
                                "persistentVolumeClaim",
                                Fields.of("claimName", "data-b", "readOnly", true)),
                        Fields.of("name", "log", "persistentVolumeClaim", Fields.of("claimName", "log-b")));
        assertThatThrownBy(() ->
                        cluster.sim().apply(pod("c", spec.replace("HOST", "c").replace("CLAIM", ""))))
                .hasMessageContaining("volumes[1].persistentVolumeClaim.claimName: Required value");
    }

    @Test
    void matchLabelKeysAreFoldedInOnceWithEachPodsOwnValue() {
        String spread =
                APP + ", topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,"
                        + " labelSelector: {}, matchLabelKeys: [rev, absent]}]";
        String first = pod("a", spread).replace("name: a}", "name: a, labels: {rev: one}}");
        Cluster cluster = Cluster.of(first, pod("b", spread).replace("name: b}", "name: b, labels: {rev: two}}"));
        cluster.sim().apply(first);

        assertThat(cluster.getPod("a").spec().spreadConstraints().get(0).selector())
                .hasToString("rev=one");
        assertThat(cluster.getPod("b").spec().spreadConstraints().get(0).selector())
                .hasToString("rev=two");
    }

    @Test
    void aSnapshotIsNeverRefusedButAnEmptyStatusMakesNone() {
        String spec = "spec: {nodeName: gone, priorityClassName: absent, priority: 5, " + APP + "}";
        Cluster cluster = Cluster.of(object(Kind.POD, "p", spec + ", status: {phase: Running}"));

        assertThat(cluster.getPod("p").spec().priority()).isEqualTo(5);
        assertThat(cluster.getPod("p").isReady()).isTrue();
        assertThatThrownBy(() -> Cluster.of(object(Kind.POD, "p", spec + ", status: {}")))
                .hasMessageEndingWith("pods \"p\" is forbidden: no PriorityClass with name absent was found");
    }

    @Test
    void aMirrorPodHasOneTolerationAndAGatedPodSaysSo() {
        Cluster cluster = Cluster.of(
                pod("m", APP).replace("name: m}", "name: m, annotations: {kubernetes.io/config.mirror: x}}"),
                pod("g", APP + ", schedulingGates: [{name: wait}]"));

        assertThat(cluster.getPod("m").specFields().objects("tolerations"))
                .containsExactly(Fields.of("operator", "Exists", "effect", "NoExecute"));
        assertThat(cluster.getPod("g").status().conditions().all())
                .extracting("reason")
                .containsExactly("SchedulingGated");
    }

    @Test
    void workloadsGetTheirDefaultsAndTemplatesNoneOfAPods() {
        Cluster cluster = Cluster.of(
                workload(Kind.DEPLOYMENT, "", APP),
                object(Kind.JOB, "once", "spec: {template: {spec: {restartPolicy: Never, " + APP + "}}}"),
                object(
                                Kind.HORIZONTAL_POD_AUTOSCALER,
                                "h",
                                "spec: {scaleTargetRef: {kind: Deployment, name: web}, maxReplicas: 3,"
                                        + " targetCPUUtilizationPercentage: 50}")
                        .replace("/v2", "/v1"));

        Fields deployment = cluster.spec(Kind.DEPLOYMENT, "web");
        assertThat(deployment.object("strategy").object("rollingUpdate").get("maxSurge"))
                .isEqualTo("25%");
        assertThat(deployment.object("template").object("spec").keys())
                .contains("restartPolicy")
                .doesNotContain("tolerations");
        Unstructured job = cluster.get(Kind.JOB, "once");
        assertThat(job.selector()).hasToString("batch.kubernetes.io/controller-uid=" + job.uid());
        assertThat(job.spec().get("completions")).isEqualTo(1L);
        assertThat(Json.text(cluster.get(Kind.HORIZONTAL_POD_AUTOSCALER, "h").toFields()))
                .contains("autoscaling/v2", "\"averageUtilization\":50")
                .doesNotContain("targetCPU");
    }

    @Test
    void nodesNamespacesServicesAndClaimsGetTheirs() {
        Cluster cluster = Cluster.of(
                object(Kind.NODE, "node", "status: {capacity: {cpu: 2, pods: 10}}"),
                object(Kind.SERVICE, "web", "spec: {ports: [{port: 80}]}"),
                object(
                        Kind.PERSISTENT_VOLUME_CLAIM,
                        "data",
                        "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"),
                object(
                        Kind.STORAGE_CLASS,
                        "ssd, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}",
                        "provisioner: csi"));

        assertThat(cluster.server().list(Kind.NODE))
                .singleElement()
                .matches(node -> node.isReady() && node.allocatable().cpu() == 2000);
        assertThat(cluster.get(Kind.NAMESPACE, "default").labels().get("kubernetes.io/metadata.name"))
                .isEqualTo("default");
        assertThat(cluster.spec(Kind.SERVICE, "web").string("clusterIP")).startsWith("10.96.");
        assertThat(cluster.spec(Kind.PERSISTENT_VOLUME_CLAIM, "data").get("storageClassName"))
                .isEqualTo("ssd");
    }

    @Test
    void whatIsNotModelledIsNamedForEachObject() {
        String claims = APP + ", resourceClaims: [{name: gpu, resourceClaimName: gpu}]";

        assertThat(Cluster.of(pod("a", claims), pod("b", claims + ", hostname: b"))
                        .sim()
                        .warnings())
                .hasSize(2)
                .allMatch(text -> text.contains(": its resourceClaims cannot be allocated"));
    }
}
