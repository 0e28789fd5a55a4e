package io.towtank.scenarios.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.Workload;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClusterBasicsTest {
    private static final String SERVICES = "/api/v1/namespaces/default/services";
    private static final String ENDPOINTS = "/api/v1/namespaces/default/endpoints";
    private static final String AUTOSCALERS = "/namespaces/default/horizontalpodautoscalers";

    @AutoClose
    private final HttpsRig rig = new HttpsRig();

    @BeforeEach
    void hurry() {
        rig.api.setPause(Duration.ofMillis(1));
    }

    @Test
    void eachNamespaceHasItsAccountAndTheRootCertificate() {
        assertThat(rig.get(SERVICES + "/kubernetes").at("spec.clusterIP")).isEqualTo("10.96.0.1");
        assertThat(rig.get(Rig.MAPS + "/kube-root-ca.crt").body().object("data").string("ca.crt"))
                .startsWith("-----BEGIN CERTIFICATE-----");
        rig.post("/api/v1/namespaces", "{metadata: {name: shop}}").is(201);
        rig.delete("/api/v1/namespaces/default/serviceaccounts/default").is(200);
        rig.sim.runUntilSettled();
        rig.get("/api/v1/namespaces/default/serviceaccounts/default").is(200);
        rig.get("/api/v1/namespaces/shop/serviceaccounts/default").is(200);
        rig.get("/api/v1/namespaces/shop/configmaps/kube-root-ca.crt").is(200);

        rig.delete("/api/v1/namespaces/shop").is(200);
        assertThat(rig.sim.runUntilSettled()).isTrue();
        rig.get("/api/v1/namespaces/shop").is(404);
    }

    @Test
    void theseObjectsDoNotMakeThoseThatTheInputLeavesOutMissing() {
        rig.sim.runFor(Duration.ofSeconds(1));

        rig.post(
                        Rig.PODS,
                        "{metadata: {name: p}, spec: {serviceAccountName: robot, containers: [{name: c, image: i}]}}")
                .is(201);
    }

    @Test
    void aRunThatIsNoLongerServedGetsNothingMore() {
        Simulation sim = rig.sim;
        rig.close();
        sim.apply(
                "{apiVersion: v1, kind: Service, metadata: {name: s, namespace: shop}, spec: {type: NodePort, ports: [{port: 80}]}}");
        sim.runUntilSettled();

        assertThat(sim.server().get(Kind.SERVICE_ACCOUNT.key("shop", "default")))
                .isNull();
        assertThat(sim.server().get(Kind.SERVICE.key("shop", "s")).toString()).doesNotContain("nodePort");
        KubernetesApi.serve(sim).close();
        assertThat(sim.server()
                        .get(Kind.SERVICE.key("shop", "s"))
                        .spec()
                        .objects("ports")
                        .get(0)
                        .keys())
                .contains("nodePort");
    }

    @Test
    void endpointsFollowThePodsAndGoWithTheirService() {
        rig.sim.apply(Workload.deployment("web", 3).onePerNode());
        rig.post(
                        SERVICES,
                        "{metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}}")
                .is(201);
        rig.sim.runUntilSettled();
        assertThat(rig.get(ENDPOINTS + "/web").at("subsets[*].addresses[*].nodeName"))
                .contains("pool-1", "pool-2", "pool-3");
        assertThat(rig.get(ENDPOINTS + "/web").at("subsets[*].ports[*].port")).isEqualTo("8080");

        rig.sim.failNodes("kubernetes.io/hostname=pool-1");
        rig.sim.runFor(Duration.ofMinutes(2));
        assertThat(rig.get(ENDPOINTS + "/web").at("subsets[*].notReadyAddresses[*].nodeName"))
                .isEqualTo("pool-1");

        rig.delete(SERVICES + "/web").is(200);
        rig.sim.runFor(Duration.ofSeconds(1));
        rig.get(ENDPOINTS + "/web").is(404);
    }

    @Test
    void aNodePortIsGivenKeptAndReleased() {
        String service = "{metadata: {name: %s}, spec: {type: NodePort, ports: [{port: 80, nodePort: %s}]}}";
        String port = rig.post(SERVICES, service.formatted("a", 0)).is(201).at("spec.ports[0].nodePort");
        assertThat(Integer.parseInt(port)).isBetween(30_086, 32_767);

        assertThat(rig.merge(SERVICES + "/a", "{spec: {ports: [{port: 81}]}}").at("spec.ports[0].nodePort"))
                .isEqualTo(port);
        assertThat(rig.post(SERVICES, service.formatted("b", port)).is(422).at("message"))
                .contains("already allocated");
        assertThat(rig.post(SERVICES, service.formatted("b", 80)).is(422).at("message"))
                .contains("30000-32767");
        assertThat(rig.merge(SERVICES + "/a", "{spec: {type: ClusterIP}}")
                        .is(200)
                        .at("spec.ports[0].nodePort"))
                .isEmpty();
        assertThat(rig.get(SERVICES + "/a").at("spec.externalTrafficPolicy")).isEmpty();
        rig.post(SERVICES, service.formatted("b", port)).is(201);
    }

    @Test
    void aClientsObjectWhoseOwnerDoesNotExistIsCollected() {
        String uid = rig.post(Rig.MAPS, "{metadata: {name: owner}}").at("metadata.uid");
        String owned = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, ownerReferences: [%s]}}";
        String living = "{apiVersion: v1, kind: ConfigMap, name: owner, uid: '" + uid + "'}";
        String absent = "{apiVersion: v1, kind: ConfigMap, name: owner, uid: other}";
        rig.post(Rig.MAPS, owned.formatted("orphan", absent)).is(201);
        rig.post(Rig.MAPS, owned.formatted("shared", absent + ", " + living)).is(201);
        rig.post(Rig.MAPS, owned.formatted("unknown", "{apiVersion: a.b/v1, kind: C, name: d, uid: e}"))
                .is(201);
        rig.sim.apply(owned.formatted("from-a-file", absent));
        rig.sim.runUntilSettled();

        assertThat(rig.get(Rig.MAPS).at("items[*].metadata.name"))
                .isEqualTo("from-a-file,kube-root-ca.crt,owner,shared,unknown");
        assertThat(rig.get(Rig.MAPS + "/shared").at("metadata.ownerReferences[*].uid"))
                .isEqualTo(uid);
    }

    @Test
    void anUpdateInAutoscalingV1KeepsWhatOnlyV2HasFieldsFor() {
        Fields spec = rig.post("/apis/autoscaling/v2" + AUTOSCALERS, """
                {metadata: {name: web}, spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web},
                 behavior: {scaleDown: {stabilizationWindowSeconds: 7}}, metrics: [
                  {type: External, external: {metric: {name: queue, selector: {matchLabels: {a: b}}}, target: {type: Value, value: '3'}}},
                  {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1Gi}}},
                  {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]}}""")
                .is(201)
                .body()
                .object("spec");

        Rig.Reply old = rig.merge("/apis/autoscaling/v1" + AUTOSCALERS + "/web", "{spec: {maxReplicas: 6}}")
                .is(200);

        assertThat(old.at("spec.targetCPUUtilizationPercentage")).isEqualTo("60");
        assertThat(old.body().object("spec").keys()).doesNotContain("metrics", "behavior");
        Fields stored = rig.get("/apis/autoscaling/v2" + AUTOSCALERS + "/web").body();
        assertThat(stored.object("spec")).isEqualTo(spec.with("maxReplicas", 6));
        assertThat(stored.object("metadata").keys()).doesNotContain("annotations");
    }
}
