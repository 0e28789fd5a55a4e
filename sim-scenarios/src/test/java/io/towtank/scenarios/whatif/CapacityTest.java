package io.towtank.scenarios.whatif;

import static io.towtank.scenarios.Samples.POOL;
import static io.towtank.scenarios.Samples.WEB;
import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pod;
import static io.towtank.scenarios.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Manifests;
import io.towtank.scenarios.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pool has three nodes of 4 CPUs, and a pod of web asks for half of one. */
class CapacityTest {
    private static Capacity of(String workload, String... cluster) {
        return WhatIf.of(Scenario.parse(text(POOL, cluster))).capacity(Manifests.parse(workload, "w.yaml"), "w.yaml");
    }

    @Test
    void countsWhatFitsBesideThePodsThatAreThere() {
        Capacity capacity = of(WEB, WEB);

        assertThat(capacity.workload()).isEqualTo("default/deployment/web");
        assertThat(capacity.fits()).isEqualTo(21);
        assertThat(capacity.byNode()).isEqualTo(Map.of("pool-1", 7, "pool-2", 7, "pool-3", 7));
        assertThat(capacity.why()).startsWith("0/3 nodes are available: 3 Insufficient cpu");
    }

    @Test
    void noReplicaSetAdoptsAndDeletesTheCopies() {
        assertThat(of(WEB, WEB.replace("Deployment", "ReplicaSet")).fits()).isEqualTo(21);
    }

    @Test
    void roomThatPreemptionWouldMakeDoesNotCount() {
        String important = WEB.replace("      containers:", "      priorityClassName: high\n      containers:")
                + document("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 9}");

        assertThat(of(important, WEB).fits()).isEqualTo(21);
    }

    @Test
    void aPodIsFreedOfItsNodeAndItsEnd() {
        String brief = pod("p", "pool-1").replace("labels:", "annotations: {towtank/run-for: 1ms}, labels:");

        assertThat(of(brief).fits()).isEqualTo(330);
    }

    @Test
    void aQuotaStopsTheNext() {
        Capacity capacity = of(
                WEB,
                WEB,
                document("{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 5}}}"));

        assertThat(capacity.fits()).isEqualTo(2);
        assertThat(capacity.why()).contains("exceeded quota: q");
    }

    @Test
    void eachCopyOfAStatefulPodGetsAVolume() {
        String set =
                WEB.replace("Deployment", "StatefulSet") + "  volumeClaimTemplates: [{metadata: {name: data}, spec:"
                        + " {storageClassName: disk, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]\n";
        String storage = document("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk},"
                + " provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer}");

        assertThat(of(set, storage).fits()).isEqualTo(24);
        assertThat(of(set).why()).contains("PersistentVolumeClaims");
    }

    @Test
    void aChartsTestPodIsNotItsWorkload() {
        String test = "---\n{apiVersion: v1, kind: Pod, metadata: {name: t, annotations: {helm.sh/hook: test}},"
                + " spec: {containers: [{name: t, image: t}]}}\n";

        assertThat(of(test + WEB).workload()).isEqualTo("default/deployment/web");
    }

    @Test
    void refusesAnythingButOneValidWorkload() {
        assertThatThrownBy(() -> of(WEB + WEB)).hasMessageContaining("a second workload");
        assertThatThrownBy(() -> of("{apiVersion: v1, kind: Namespace, metadata: {name: x}}"))
                .hasMessageStartingWith("w.yaml: holds no workload");
        assertThatThrownBy(() -> of(WEB.replace("500m", "lots"))).hasMessageStartingWith("w.yaml:11:");
    }

    @Test
    void noBehaviourOrDeadlineEndsACopy() {
        String brief = WEB.replace("      containers:", "      activeDeadlineSeconds: 1\n      containers:")
                .replace("Deployment", "Job");
        Scenario cluster = Scenario.parse(text(
                POOL + "timing: {podStartup: 1ms, apiCall: 200ms}\nbehaviours: [{selector: app=web, runFor: 1ms}]"));

        Capacity capacity = WhatIf.of(cluster).capacity(Manifests.parse(brief, "w.yaml"), "w.yaml");

        assertThat(capacity.fits()).isEqualTo(24);
        assertThat(capacity.why()).contains("Insufficient cpu");
    }

    @Test
    void aBehaviourThatOnlyTheCopiesFollowHasMatched() {
        Scenario cluster =
                Scenario.parse(text(POOL + "behaviours: [{selector: app=web, cpu: 1m}, {selector: app=wbe, cpu: 1m}]"));

        Capacity capacity = WhatIf.of(cluster).capacity(Manifests.parse(WEB, "w.yaml"), "w.yaml");

        assertThat(capacity.warnings()).singleElement().asString().contains("app=wbe", "matched no container");
    }

    @Test
    void theCountStopsWhenACopyIsEvicted() {
        Scenario cluster =
                Scenario.parse(text(POOL + "timing: {apiCall: 10s}\nbehaviours: [{selector: app=web, memory: 9Gi}]"));

        Capacity capacity = WhatIf.of(cluster).capacity(Manifests.parse(WEB, "w.yaml"), "w.yaml");

        assertThat(capacity.fits()).isBetween(4, 23);
        assertThat(capacity.why()).startsWith("a copy on pool-");
        assertThat(capacity.warnings()).anyMatch(warning -> warning.startsWith("the count stopped when a copy ended"));
    }

    @Test
    void theAnswerSaysWhatWasAskedAbout(@TempDir Path folder) throws IOException {
        Path workload = Files.writeString(folder.resolve("web.yaml"), WEB);

        Capacity capacity = WhatIf.of(Scenario.parse(text(POOL))).withSeed(5).capacity(workload);

        assertThat(capacity.toJson())
                .contains("\"file\":\"scenario\",\"scenario\":\"scenario\",\"seed\":5,", "\"fits\":24,");
        assertThat(capacity.toText()).startsWith("24 more pods of default/deployment/web fit.");
    }
}
