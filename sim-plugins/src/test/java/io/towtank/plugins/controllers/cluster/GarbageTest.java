package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.CONTAINERS;
import static io.towtank.plugins.controllers.cluster.Samples.delete;
import static io.towtank.plugins.controllers.cluster.Samples.deployment;
import static io.towtank.plugins.controllers.cluster.Samples.get;
import static io.towtank.plugins.controllers.cluster.Samples.machines;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.object;
import static io.towtank.plugins.controllers.cluster.Samples.pod;
import static io.towtank.plugins.controllers.cluster.Samples.pods;
import static io.towtank.plugins.controllers.cluster.Samples.settle;
import static io.towtank.plugins.controllers.cluster.Samples.settled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.api.Deletion;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.ControllerSettings;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GarbageTest {
    private static final Kind<Unstructured> WIDGET = Kind.namespaced("example.com/v1", "Widget");

    private static String ownedBy(ApiObject... owners) {
        return Arrays.stream(owners)
                .map(owner -> "{apiVersion: " + owner.kind().apiVersion() + ", kind: "
                        + owner.kind().name() + ", name: " + owner.name() + ", uid: \"" + owner.uid()
                        + "\", blockOwnerDeletion: true}")
                .collect(Collectors.joining(", ", "ownerReferences: [", "]"));
    }

    private static Unstructured widget(Simulation sim, String name, ApiObject... owners) {
        sim.apply(object("example.com/v1", "Widget", "name: " + name + ", " + ownedBy(owners), "spec: {}"));
        return get(sim, WIDGET, name);
    }

    private static void deleteWith(Simulation sim, Key<?> key, Deletion.Propagation propagation) {
        sim.server().delete(key, Deletion.DEFAULT.withPropagation(propagation));
    }

    @Test
    void anObjectOfANewKindGoesWithTheLastOfItsOwners() {
        Simulation sim = settled(nodes("a", 1));
        Unstructured second = widget(sim, "second");
        Unstructured shared = widget(sim, "shared", widget(sim, "first"), second);
        sim.apply(pod("name: p, " + ownedBy(shared), ""));

        delete(sim, WIDGET, "first");
        settle(sim);
        assertThat(get(sim, WIDGET, "shared").meta().owners())
                .extracting(Owner::name)
                .containsExactly("second");

        delete(sim, WIDGET, "second");
        settle(sim);
        assertThat(sim.server().list(WIDGET)).isEmpty();
        assertThat(pods(sim)).isEmpty();
    }

    @Test
    void whatIsCreatedForAnOwnerThatHasGoneIsCollectedEvenAcrossARestart() {
        Simulation sim = settled(nodes("a", 1));
        Unstructured owner = widget(sim, "owner");
        sim.stopComponent("controllers");
        delete(sim, WIDGET, "owner");
        widget(sim, "late", owner);
        sim.startComponent("controllers");
        settle(sim);
        assertThat(sim.server().list(WIDGET)).isEmpty();
    }

    @Test
    void aForegroundDeletionEndsAfterThePods() {
        Simulation sim = settled(
                nodes("a", 1) + deployment("web", 3), Behaviour.of("app=web").stopAfter("20s"));
        deleteWith(sim, Kind.DEPLOYMENT.key("web"), Deletion.Propagation.FOREGROUND);

        sim.runFor(Duration.ofSeconds(15));
        assertThat(pods(sim)).hasSize(3).allMatch(Pod::isTerminating);
        assertThat(sim.server().list(Kind.DEPLOYMENT)).hasSize(1);

        settle(sim);
        assertThat(sim.server().list(Kind.DEPLOYMENT)).isEmpty();
        assertThat(sim.server().list(Kind.REPLICA_SET)).isEmpty();
    }

    @Test
    void ownersInARingDoNotWaitForEachOtherForEver() {
        Simulation sim = settled(nodes("a", 1));
        Unstructured first = widget(sim, "first");
        widget(sim, "first", widget(sim, "second", first));
        deleteWith(sim, first.key(), Deletion.Propagation.FOREGROUND);
        settle(sim);
        assertThat(sim.server().list(WIDGET)).isEmpty();
    }

    @Test
    void orphaningOnlyDropsTheReferences() {
        Simulation sim = settled(nodes("a", 1) + deployment("web", 3));
        deleteWith(sim, Kind.DEPLOYMENT.key("web"), Deletion.Propagation.ORPHAN);
        settle(sim);
        assertThat(sim.server().list(Kind.DEPLOYMENT)).isEmpty();
        assertThat(sim.server().list(Kind.REPLICA_SET))
                .singleElement()
                .matches(set -> set.meta().owners().isEmpty());
        assertThat(pods(sim)).hasSize(3).allMatch(Pod::isActive);
    }

    @Test
    void deletingADefinitionDeletesItsObjects() {
        Simulation sim = settled(object(
                "apiextensions.k8s.io/v1",
                "CustomResourceDefinition",
                "name: widgets.example.com",
                "spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets},"
                        + " versions: [{name: v1, served: true, storage: true}]}"));
        widget(sim, "w");
        delete(sim, Kind.CUSTOM_RESOURCE_DEFINITION, "widgets.example.com");
        settle(sim);
        assertThat(sim.server().list(WIDGET)).isEmpty();
    }

    @Test
    void aDumpsPodOutlivesTheOwnerAndTheNodeThatWereNeverGivenButAMistypedNodeNameIsFatal() {
        Simulation sim = settled(nodes("a", 1)
                + deployment("web", 1)
                + pod("name: typo", "nodeName: a-11")
                + object(
                        "v1",
                        "Pod",
                        "name: dumped, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: r, uid: u,"
                                + " controller: true}]",
                        "spec: {nodeName: elsewhere, " + CONTAINERS + "}, status: {phase: Running}"));
        delete(sim, Kind.DEPLOYMENT, "web");
        settle(sim);

        assertThat(pods(sim)).extracting(Pod::name).containsExactly("dumped");
        assertThat(sim.warnings()).anyMatch(warning -> warning.contains("nodes that were not given (elsewhere)"));
    }

    @Test
    void finishedPodsBeyondTheThresholdGoEvictedFirstAndThenOldest() {
        StringBuilder yaml = new StringBuilder(nodes("a", 1));
        for (int i = 1; i <= 4; i++) {
            yaml.append(object(
                    "v1",
                    "Pod",
                    "name: p" + i + ", creationTimestamp: \"2024-01-0" + i + "T00:00:00Z\"",
                    "spec: {nodeName: a-1, " + CONTAINERS + "}, status: {phase: Failed, reason: "
                            + (i == 4 ? "Evicted" : "Error") + "}"));
        }
        Simulation sim = settled(yaml.toString(), ControllerSettings.of(Map.of("terminated-pod-gc-threshold", 2)));
        assertThat(pods(sim)).extracting(Pod::name).containsExactly("p2", "p3");
    }

    @Test
    void aNamespaceWaitsForAPodOnADeadNodeAndKeepsItsOtherContentUntilThen() {
        Simulation sim = settled(nodes("a", 2)
                + pod("name: p, namespace: shop", "nodeName: a-1")
                + object("v1", "ConfigMap", "name: c, namespace: shop", "data: {}")
                + pod("name: other", "nodeName: a-2"));
        machines(sim).fail("a-1");
        delete(sim, Kind.NAMESPACE, "shop");
        settle(sim);
        assertThat(get(sim, Kind.NAMESPACE, "shop").conditions().isTrue("NamespaceContentRemaining"))
                .isTrue();
        assertThat(sim.server().list(Kind.CONFIG_MAP)).hasSize(1);

        machines(sim).recover("a-1");
        settle(sim);
        assertThat(sim.server().get(Kind.NAMESPACE.key("shop"))).isNull();
        assertThat(sim.server().list(Kind.CONFIG_MAP)).isEmpty();
        assertThat(pods(sim)).extracting(Pod::name).containsExactly("other");
    }

    @Test
    void aForegroundDeletionCollectsADependentThatComesAfterItBegan() {
        Simulation sim = settled(nodes("a", 1));
        Unstructured owner = widget(sim, "owner");
        deleteWith(sim, owner.key(), Deletion.Propagation.FOREGROUND);
        widget(sim, "late", owner);
        settle(sim);
        assertThat(sim.server().list(WIDGET)).isEmpty();
    }

    @Test
    void aSecondDeletionChangesThePolicy() {
        Simulation sim = settled(nodes("a", 1));
        Unstructured owner = widget(sim, "owner");
        widget(sim, "kept", owner);
        deleteWith(sim, owner.key(), Deletion.Propagation.FOREGROUND);
        deleteWith(sim, owner.key(), Deletion.Propagation.ORPHAN);
        settle(sim);
        assertThat(sim.server().list(WIDGET)).extracting(Unstructured::name).containsExactly("kept");
    }

    @Test
    void aDeletedNamespaceTakesNothingUntilItIsCreatedAgain() {
        String content = pod("name: p, namespace: shop", "");
        Simulation sim = settled(nodes("a", 1) + content);
        delete(sim, Kind.NAMESPACE, "shop");
        settle(sim);
        assertThatThrownBy(() -> sim.apply(content)).hasMessageEndingWith("namespaces \"shop\" not found");

        sim.apply(object("v1", "Namespace", "name: shop", "") + content);
        assertThat(pods(sim)).hasSize(1);
    }

    @Test
    void theDefaultNamespaceMayNotBeDeleted() {
        Simulation sim = settled(pod("name: p", ""));
        assertThatThrownBy(() -> delete(sim, Kind.NAMESPACE, "default"))
                .hasMessageEndingWith("this namespace may not be deleted");
    }

    @Test
    void orphaningOutlastsARestartAtAnyMoment() {
        for (int millis = 0; millis < 40; millis += 2) {
            Simulation sim = settled(nodes("a", 1));
            Unstructured owner = widget(sim, "owner");
            widget(sim, "kept", owner);
            deleteWith(sim, owner.key(), Deletion.Propagation.ORPHAN);
            sim.runFor(Duration.ofMillis(millis));
            sim.stopComponent("controllers");
            sim.startComponent("controllers");
            settle(sim);
            assertThat(sim.server().list(WIDGET)).extracting(Unstructured::name).containsExactly("kept");
        }
    }
}
