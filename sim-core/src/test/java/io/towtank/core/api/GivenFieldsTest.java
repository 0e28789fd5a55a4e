package io.towtank.core.api;

import static io.towtank.core.api.Cluster.APP;
import static io.towtank.core.api.Cluster.object;
import static io.towtank.core.api.Cluster.pod;
import static io.towtank.core.api.Cluster.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The expected values are those of kube-apiserver 1.34.3. */
class GivenFieldsTest {
    private static String ownedPod(String flags) {
        String owner = "{apiVersion: v1, kind: ConfigMap, name: o, uid: u, " + flags + "}";
        return pod("p, ownerReferences: [" + owner + ", {apiVersion: v1, kind: ConfigMap, name: other, uid: v}]", APP);
    }

    @Test
    void anOwnerReferenceTellsFalseFromAbsent() {
        Cluster cluster = Cluster.of(ownedPod("controller: false"));
        cluster.server()
                .patch(
                        Kind.POD.key("p"),
                        pod -> pod.withMeta(pod.meta().withOwners(pod.meta().owners())));
        List<OwnerReference> owners = cluster.sim().pod("p").getMetadata().getOwnerReferences();
        assertThat(owners).extracting(OwnerReference::getController).containsExactly(false, null);
        assertThat(owners).extracting(OwnerReference::getBlockOwnerDeletion).containsOnlyNulls();

        cluster.sim().apply(ownedPod("controller: false, blockOwnerDeletion: false"));
        assertThat(cluster.sim().pod("p").getMetadata().getOwnerReferences())
                .extracting(OwnerReference::getBlockOwnerDeletion)
                .containsExactly(false, null);
    }

    @Test
    void aContainerStatusKeepsWhatTheSimulatorDoesNotRead() {
        Cluster cluster = Cluster.of(object(
                Kind.POD,
                "p",
                "spec: {" + APP + "}, status: {phase: Running, containerStatuses: ["
                        + "{name: app, started: false, state: {running: {}},"
                        + " lastState: {terminated: {exitCode: 0, signal: 9, containerID: 'c://1'}}}]}"));
        ContainerStatus status =
                cluster.sim().pod("p").getStatus().getContainerStatuses().get(0);

        assertThat(status.getStarted()).isFalse();
        assertThat(status.getLastState().getTerminated().getSignal()).isEqualTo(9);
        assertThat(status.getLastState().getTerminated().getContainerID()).isEqualTo("c://1");
    }

    @Test
    void zeroValuesThatMeanAbsentDoNotChangeAWorkload() {
        Cluster cluster =
                Cluster.of(workload(Kind.DEPLOYMENT, "", "containers: [{name: c, image: i, env: [{name: A}]}]"));
        long version = cluster.get(Kind.DEPLOYMENT, "web").meta().version();
        cluster.sim()
                .apply(workload(
                        Kind.DEPLOYMENT,
                        "paused: false, minReadySeconds: 0",
                        "hostNetwork: false, nodeSelector: {}, volumes: [], containers: [{name: c, image: i, args: [], tty: false,"
                                + " env: [{name: A, value: ''}], resources: {limits: {}}}]"));

        assertThat(cluster.get(Kind.DEPLOYMENT, "web").meta().version()).isEqualTo(version);
    }

    @Test
    void zeroValuesOfPointersAndOfMapsStay() {
        Fields spec = Cluster.of(
                        pod(
                                "p",
                                APP + ", automountServiceAccountToken: false, nodeSelector: {name: ''},"
                                        + " securityContext: {runAsUser: 0}, volumes: [{name: v, csi: {driver: d, readOnly: false}}]"))
                .getPod("p")
                .specFields();

        assertThat(spec.get("automountServiceAccountToken")).isEqualTo(false);
        assertThat(spec.object("nodeSelector")).isEqualTo(Fields.of("name", ""));
        assertThat(spec.object("securityContext")).isEqualTo(Fields.of("runAsUser", 0));
        assertThat(spec.objects("volumes").get(0).object("csi").get("readOnly")).isEqualTo(false);
    }

    @Test
    void aTargetPortOfZeroIsThePort() {
        Cluster cluster =
                Cluster.of(object(Kind.SERVICE, "s", "spec: {ports: [{port: 80, targetPort: 0, nodePort: 0}]}"));

        assertThat(cluster.spec(Kind.SERVICE, "s").objects("ports"))
                .containsExactly(Fields.of("port", 80, "protocol", "TCP", "targetPort", 80));
    }

    @Test
    void aTerminatingObjectGainsNoFinalizer() {
        Cluster cluster = Cluster.of(pod("p, finalizers: [a.b/c]", APP));
        cluster.sim().delete("pod/p");

        assertThatThrownBy(() -> cluster.sim().apply(pod("p, finalizers: [a.b/c, a.b/d]", APP)))
                .hasMessageContaining("no new finalizers can be added if the object is being deleted");
    }
}
