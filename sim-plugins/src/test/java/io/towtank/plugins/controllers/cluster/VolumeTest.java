package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.delete;
import static io.towtank.plugins.controllers.cluster.Samples.get;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.object;
import static io.towtank.plugins.controllers.cluster.Samples.pod;
import static io.towtank.plugins.controllers.cluster.Samples.settle;
import static io.towtank.plugins.controllers.cluster.Samples.settled;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumeTest {
    private static final String ONE_GI = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}";
    private static final String USES_DATA = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]";

    private static String storageClass(String more) {
        return object("storage.k8s.io/v1", "StorageClass", "name: disk", "provisioner: disk.example.com, " + more);
    }

    private static String claim(String name, String className) {
        return object(
                "v1",
                "PersistentVolumeClaim",
                "name: " + name,
                "spec: {" + ONE_GI + ", storageClassName: \"" + className + "\"}");
    }

    private static String volume(String name, String size) {
        return object(
                "v1",
                "PersistentVolume",
                "name: " + name,
                "spec: {accessModes: [ReadWriteOnce], capacity: {storage: " + size + "}, hostPath: {path: /data}}");
    }

    private static Unstructured claimed(Simulation sim, String name) {
        return get(sim, Kind.PERSISTENT_VOLUME_CLAIM, name);
    }

    private static List<String> zonesOf(Simulation sim, String claim) {
        Unstructured volume =
                get(sim, Kind.PERSISTENT_VOLUME, claimed(sim, claim).spec().string("volumeName", ""));
        NodeSelector reach =
                NodeSelector.of(volume.spec().object("nodeAffinity").object("required"));
        return sim.server().list(Kind.NODE).stream()
                .filter(reach::matches)
                .map(Node::zoneKey)
                .distinct()
                .toList();
    }

    @Test
    void eachClaimTakesTheSmallestVolumeThatIsLeftAndTheLastEarnsAWarning() {
        Simulation sim = settled(volume("large", "9Gi")
                + volume("tiny", "1Mi")
                + volume("small", "2Gi")
                + claim("one", "")
                + claim("two", "")
                + claim("three", ""));

        assertThat(sim.server().list(Kind.PERSISTENT_VOLUME_CLAIM))
                .extracting(claim -> claim.spec().string("volumeName", "") + " "
                        + claim.status().string("phase"))
                .containsExactly("small Bound", "large Bound", " Pending");
        assertThat(sim.warnings()).singleElement().asString().contains("default/persistentvolumeclaim/three");

        delete(sim, Kind.PERSISTENT_VOLUME_CLAIM, "one");
        settle(sim);
        assertThat(get(sim, Kind.PERSISTENT_VOLUME, "small").status().string("phase"))
                .isEqualTo("Released");
        assertThat(claimed(sim, "three").status().string("phase")).isEqualTo("Pending");
    }

    @Test
    void aVolumeIsMadeOnFirstUseInThePodsZoneAndIsHeldWhileThePodLives() {
        Simulation sim = settled(nodes("a", 1)
                + nodes("b", 1)
                + storageClass("volumeBindingMode: WaitForFirstConsumer")
                + claim("data", "disk"));
        assertThat(sim.server().list(Kind.PERSISTENT_VOLUME)).isEmpty();

        sim.apply(pod("name: p", USES_DATA + ", nodeSelector: {topology.kubernetes.io/zone: b}"));
        settle(sim);
        assertThat(zonesOf(sim, "data")).containsExactly("b");
        assertThat(get(sim, Kind.POD, "p").isReady()).isTrue();

        delete(sim, Kind.PERSISTENT_VOLUME_CLAIM, "data");
        settle(sim);
        assertThat(claimed(sim, "data").isTerminating()).isTrue();

        delete(sim, Kind.POD, "p");
        settle(sim);
        assertThat(sim.server().list(Kind.PERSISTENT_VOLUME_CLAIM)).isEmpty();
        assertThat(sim.server().list(Kind.PERSISTENT_VOLUME)).isEmpty();
        assertThat(sim.warnings()).isEmpty();
    }

    @Test
    void aStatefulSetsImmediateVolumesAreDealtRoundTheZones() {
        Simulation sim = settled(nodes("a", 1)
                + nodes("b", 1)
                + storageClass("")
                + claim("data-db-0", "disk")
                + claim("data-db-1", "disk"));
        assertThat(List.of(zonesOf(sim, "data-db-0"), zonesOf(sim, "data-db-1")))
                .containsExactlyInAnyOrder(List.of("a"), List.of("b"));
    }

    @Test
    void anEphemeralVolumeComesAndGoesWithItsPod() {
        Simulation sim = settled(nodes("a", 1) + storageClass("volumeBindingMode: WaitForFirstConsumer"));
        sim.apply(pod(
                "name: p",
                "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: disk, " + ONE_GI
                        + "}}}}]"));
        settle(sim);
        assertThat(claimed(sim, "p-v").status().string("phase")).isEqualTo("Bound");
        assertThat(get(sim, Kind.POD, "p").isReady()).isTrue();

        delete(sim, Kind.POD, "p");
        settle(sim);
        assertThat(sim.server().list(Kind.PERSISTENT_VOLUME)).isEmpty();
    }

    @Test
    void aClaimIsServedWhenItsClassArrives() {
        Simulation sim = settled(nodes("a", 1) + claim("data", "disk"));
        assertThat(sim.warnings()).singleElement().asString().contains("\"disk\" not found");
        sim.apply(storageClass(""));
        settle(sim);
        assertThat(claimed(sim, "data").status().string("phase")).isEqualTo("Bound");
    }

    @Test
    void aDumpsVolumeIsNotReclaimedForLackOfItsClaim() {
        String bound =
                "persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: default, name: gone, uid: u}, hostPath";
        Simulation sim = settled(volume("kept", "1Gi").replace("hostPath", bound));
        assertThat(get(sim, Kind.PERSISTENT_VOLUME, "kept").isTerminating()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        disk.example.com | skuName: Premium_LRS          | 0
        disk.example.com | skuName: Premium_ZRS          | 1
        disk.example.com | replication-type: regional-pd | 1
        nfs.example.com  | server: files                 | 1
        """)
    void aClassWhoseVolumesMayReachSeveralZonesEarnsAWarning(String driver, String parameter, int warnings) {
        String given = storageClass("parameters: {" + parameter + "}").replace("disk.example.com", driver);
        Simulation sim = settled(nodes("a", 1) + nodes("b", 1) + given + claim("data", "disk"));
        assertThat(sim.warnings()).hasSize(warnings).allMatch(text -> text.contains("tied to one zone"));
    }

    @Test
    void aVolumeThatNeedsNoAttachingMayBeShared() {
        Simulation sim = settled(nodes("a", 2)
                + volume("host", "1Gi")
                + claim("data", "")
                + pod("name: p", USES_DATA + ", nodeName: a-1")
                + pod("name: q", USES_DATA + ", nodeName: a-2"));
        assertThat(sim.warnings()).isEmpty();

        sim.apply(claim("data", "").replace("1Gi", "2Gi"));
        assertThat(sim.warnings()).singleElement().asString().contains("resizing is not modelled");
    }

    @Test
    void aClaimSaysWhyTheVolumeThatItNamesWillNotDo() {
        Simulation sim =
                settled(volume("tiny", "1Mi") + claim("data", "").replace("spec: {", "spec: {volumeName: tiny, "));

        assertThat(sim.events())
                .extracting(event -> event.message())
                .contains("Cannot bind to requested volume \"tiny\": requested PV is too small");
    }
}
