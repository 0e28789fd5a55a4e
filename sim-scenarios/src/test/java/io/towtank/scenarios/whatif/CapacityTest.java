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
import java.util.Map;
import org.junit.jupiter.api.Test;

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
    void refusesAnythingButOneValidWorkload() {
        assertThatThrownBy(() -> of(WEB + WEB)).hasMessageContaining("a second workload");
        assertThatThrownBy(() -> of("{apiVersion: v1, kind: Namespace, metadata: {name: x}}"))
                .hasMessageStartingWith("w.yaml: holds no workload");
        assertThatThrownBy(() -> of(WEB.replace("500m", "lots"))).hasMessageStartingWith("w.yaml:11:");
    }
}
