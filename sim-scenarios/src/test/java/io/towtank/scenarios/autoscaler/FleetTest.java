package io.towtank.scenarios.autoscaler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.towtank.core.Simulation;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.engine.Range;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Gpus;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetTest {
    private static final String AWS = "group: karpenter.k8s.aws, kind: EC2NodeClass";
    private static final String AZURE = "group: karpenter.azure.com, kind: AKSNodeClass";

    private static Simulation cluster(String provider, String... documents) {
        return Simulation.builder()
                .add("{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {template: {spec:"
                        + " {nodeClassRef: {" + provider + ", name: c}, requirements: []}}}}\n"
                        + Stream.of(documents)
                                .map(text -> "---\n" + text + "\n")
                                .collect(Collectors.joining()))
                .build();
    }

    private static List<InstanceType> types(Simulation cluster) {
        Kind<?> pools = cluster.server().kind("karpenter.sh/v1", "NodePool");
        return cluster.service(Fleet.class)
                .instanceTypes((Unstructured) cluster.server().list(pools).get(0));
    }

    private static InstanceType type(Simulation cluster, String name) {
        return types(cluster).stream()
                .filter(type -> type.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static String node(String type, String labels) {
        return "{apiVersion: v1, kind: Node, metadata: {name: old, labels: {karpenter.sh/nodepool: p, " + labels
                + ", topology.kubernetes.io/zone: z, node.kubernetes.io/instance-type: " + type
                + "}}, status: {allocatable: {cpu: 2, memory: 8Gi}}}";
    }

    @ParameterizedTest
    @CsvSource({"m6g.large, 1930, 6844, 29, 0, 0.077", "g4dn.xlarge, 3920, 14481, 29, 1, 0.526"})
    void awsTypesHaveThePublishedAllocatableAndPrice(
            String name, long cpu, long memory, long pods, long gpus, double price) {
        InstanceType type = type(cluster(AWS), name);

        assertThat(type.allocatable())
                .extracting(
                        Resources::cpu, Resources::memory, Resources::ephemeralStorage, Resources::pods, Gpus::count)
                .containsExactly(cpu, memory << 20, 17L << 30, pods, gpus);
        assertThat(type.offerings()).hasSize(6).extracting(Offering::price).containsOnly(price, price * 0.4);
        assertThat(type.labels().get("karpenter.k8s.aws/instance-category")).isEqualTo(name.substring(0, 1));
    }

    @Test
    void aNodeClassShapesTheTypesAndNamesTheZones() {
        InstanceType type = type(cluster(AWS, """
                apiVersion: karpenter.k8s.aws/v1
                kind: EC2NodeClass
                metadata: {name: c}
                spec:
                  kubelet: {maxPods: 110, systemReserved: {cpu: 100m}}
                  blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 100Gi}}]
                status: {subnets: [{zone: eu-west-1b, zoneID: euw1-az2}]}
                """), "m6g.large");

        assertThat(type.allocatable())
                .extracting(Resources::cpu, Resources::pods, Resources::ephemeralStorage)
                .containsExactly(1830L, 110L, 89L << 30);
        assertThat(type.offerings())
                .extracting(each ->
                        each.labels().get(Labels.REGION) + " " + each.labels().get("topology.k8s.aws/zone-id"))
                .containsOnly("eu-west-1 euw1-az2");
    }

    @Test
    void anotherProviderHasTheTypesOfItsNodesOrAGap() {
        Simulation dump = cluster(AZURE, node("D2s", "karpenter.azure.com/sku-family: D"));
        assertThat(type(dump, "D2s").labels().get("karpenter.azure.com/sku-family"))
                .isEqualTo("D");

        Simulation empty = cluster(AZURE);
        assertThat(types(empty)).isEmpty();
        assertThat(empty.diagnostics()).extracting(Diagnostic::code).contains("instance-types");
    }

    @Test
    void aGivenNodeOfANodePoolIsBilledByItsOfferingAndIsInNoGroup() {
        Simulation cluster = cluster(AWS, node("m6g.large", "karpenter.sh/capacity-type: spot"));
        cluster.stopComponent("karpenter");
        cluster.runFor(Duration.ofHours(1));

        assertThat(cluster.service(Cloud.class).groups()).isEmpty();
        assertThat(cluster.service(Fleet.class).bills().get(0).cost()).isCloseTo(0.077 * 0.4, within(1e-9));
    }

    @Test
    void aNodeGroupWithoutAPriceIsBilledByItsInstanceType() {
        Simulation cluster = Simulation.builder()
                .with(
                        NodeGroup.named("listed")
                                .label(InstanceType.LABEL, "m6g.large")
                                .build(),
                        NodeGroup.named("spot")
                                .label(InstanceType.LABEL, "m6g.large")
                                .label("eks.amazonaws.com/capacityType", "SPOT")
                                .build(),
                        NodeGroup.named("own")
                                .label(InstanceType.LABEL, "m6g.large")
                                .price(1)
                                .build())
                .build();
        cluster.runFor(Duration.ofHours(1));

        assertThat(cluster.service(Fleet.class).bills())
                .extracting(Fleet.Bill::cost)
                .containsExactly(0.077, 0.077 * 0.4, 1.0);
    }

    @Test
    void aLaunchedMachineRegistersRunsOutAndIsInterrupted() {
        InstanceType type = type(cluster(AWS), "m6g.large");
        Simulation cluster = Simulation.builder().with(type).build();
        Fleet fleet = cluster.service(Fleet.class);
        Taint taint = Taint.of("team", Taint.Effect.NO_SCHEDULE);
        Function<String, Fleet.Answer> launch = name -> fleet.launch(new Fleet.Launch(
                "p",
                name,
                type,
                type.offerings().get(0),
                Labels.of("team", "x"),
                List.of(taint),
                Range.ofMillis(9000, 9000)));
        List<String> notices = new ArrayList<>();
        fleet.onInterruption(cluster.world(), notice -> notices.add(notice.machine()));

        assertThat(launch.apply("one")).isEqualTo(Fleet.Answer.LAUNCHED);
        cluster.runFor(Duration.ofMinutes(58));
        assertThat(cluster.server().list(Kind.NODE)).singleElement().satisfies(node -> {
            assertThat(node.isReady()).isTrue();
            assertThat(node.taints()).containsExactly(taint);
            assertThat(node.labels().toFields().toMap())
                    .containsEntry("team", "x")
                    .containsEntry(Labels.ZONE, "us-east-1a");
        });

        cluster.interruptNodes("one", Duration.ofMinutes(2));
        cluster.failZone("us-east-1a");
        assertThat(launch.apply("two")).isEqualTo(Fleet.Answer.OUT_OF_STOCK_FOR_GOOD);
        cluster.runFor(Duration.ofHours(1));
        assertThat(notices).containsExactly("one");
        assertThat(fleet.bills()).containsExactly(new Fleet.Bill("p", 0, 1, 0.077));
    }
}
