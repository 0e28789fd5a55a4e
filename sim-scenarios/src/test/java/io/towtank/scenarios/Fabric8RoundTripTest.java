package io.towtank.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.towtank.core.Manifests;
import io.towtank.core.Simulation;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever the cluster holds can be read in fabric8's classes, and loses nothing on the way. */
class Fabric8RoundTripTest {
    private static final String CLUSTER = """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: db}
            spec:
              selector: &db {matchLabels: {app: db}}
              template: &template
                metadata: {labels: {app: db}}
                spec:
                  containers:
                    - name: main
                      image: db
                      resources: {requests: {cpu: 0.5, memory: 1000000}}
                      readinessProbe: {httpGet: {port: 8080}}
                      livenessProbe: {tcpSocket: {port: sql}}
              volumeClaimTemplates:
                - apiVersion: v1
                  kind: PersistentVolumeClaim
                  metadata: {name: data}
                  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              strategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 10%}}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: main, image: web}]}
            ---
            {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
            ---
            {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 2, selector: {}}}
            ---
            {apiVersion: v1, kind: Node, metadata: {name: a}, status: {capacity: {cpu: 4, memory: 8Gi, pods: 110}}}
            """;

    public record Window(Instant from, Duration length) {}

    @Group("example.com")
    @Version("v1")
    @SuppressWarnings("serial")
    public static class Maintenance extends CustomResource<Window, Void> implements Namespaced {}

    @Test
    void everyKindComesBackWhole() {
        Simulation sim = Simulation.builder().add(CLUSTER).build();
        sim.runFor(Duration.ofMinutes(1));
        List<ApiObject> objects = sim.server().kinds().stream()
                .<ApiObject>flatMap(kind -> sim.server().list(kind).stream())
                .toList();
        KubernetesSerialization types = new KubernetesSerialization();

        assertThat(objects)
                .<Kind<?>>extracting(ApiObject::kind)
                .contains(Kind.CONTROLLER_REVISION, Kind.ENDPOINT_SLICE);
        assertThat(objects).allSatisfy(object -> {
            Class<?> type = types.getRegisteredKubernetesResource(
                    object.kind().apiVersion(), object.kind().name());
            HasMetadata copy = Manifests.toFabric8(object, type.asSubclass(HasMetadata.class));
            assertThat(Manifests.fromFabric8(copy, object.kind()).toFields()).isEqualTo(object.toFields());
        });
    }

    @Test
    void aCustomResourceKeepsItsTimesAsText() {
        Maintenance given = new Maintenance();
        given.setMetadata(new ObjectMetaBuilder().withName("night").build());
        given.setSpec(new Window(Instant.parse("2025-01-02T03:00:00Z"), Duration.ofHours(2)));
        Simulation sim = Simulation.builder().add(given).build();

        assertThat(Manifests.toDocument(given).content().object("spec").string("from"))
                .isEqualTo("2025-01-02T03:00:00Z");
        assertThat(sim.list(Maintenance.class)).extracting(Maintenance::getSpec).containsExactly(given.getSpec());
    }
}
