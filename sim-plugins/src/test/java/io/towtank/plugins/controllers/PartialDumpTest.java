package io.towtank.plugins.controllers;

import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.SimulationBuilder;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Timing;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps that lack some of what their pods name. */
class PartialDumpTest {
    private static final String NODES = node("n0", "disk: ssd") + node("n1", "disk: ssd") + node("n2", "disk: hdd");
    private static final String CONTAINERS = "containers: [{name: c, image: 'app:1', resources: {requests: {cpu: 1}}}]";
    private static final String WEB = replicas("abc", 0, 1);

    private static String node(String name, String labels) {
        return "---\n{apiVersion: v1, kind: Node, metadata: {name: " + name + ", labels: {kubernetes.io/hostname: "
                + name + ", " + labels + "}}, spec: {taints: [{key: spot, effect: PreferNoSchedule}]},"
                + " status: {allocatable: {cpu: 8, memory: 8Gi, pods: 20}}}\n";
    }

    private static String pod(String name, String node, String kind, String owner, String labels, String spec) {
        return "---\n{apiVersion: v1, kind: Pod, metadata: {name: " + name + ", uid: " + name + ", labels: {" + labels
                + "}, creationTimestamp: '2024-05-01T00:00:00Z', ownerReferences: [{apiVersion: "
                + (kind.equals("Job") ? "batch/v1" : kind.endsWith("Set") ? "apps/v1" : "v1") + ", kind: " + kind
                + ", name: " + owner + ", uid: " + owner + ", controller: true}]}, spec: {nodeName: " + node + ", "
                + spec + CONTAINERS + "}, status: {phase: Running, startTime: '2024-05-01T00:00:00Z'}}\n";
    }

    private static String replicas(String hash, int... nodes) {
        StringBuilder pods = new StringBuilder();
        for (int node : nodes) {
            String labels = "app: web, pod-template-hash: " + hash;
            pods.append(pod("web-" + hash + node, "n" + node, "ReplicaSet", "web-" + hash, labels, ""));
        }
        return pods.toString();
    }

    private static String deployment(String image, String status) {
        return "---\n"
                + "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, uid: web, generation: 1}, spec:"
                + " {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {"
                + CONTAINERS.replace("app:1", image) + "}}}, status: {" + status + "}}\n";
    }

    private static SimulationBuilder of(String yaml) {
        return Simulation.builder().timing(Timing.instant()).add(yaml);
    }

    private static List<Pod> pods(Simulation sim) {
        return sim.server().list(Kind.POD);
    }

    private static Simulation atRest(String yaml) {
        // A Job would count a deleted pod that exits before its back-off ends as a success.
        Simulation sim = of(yaml).with(Behaviour.of("app=w").stopAfter("20s")).build();
        List<String> before = pods(sim).stream().map(Pod::uid).toList();
        sim.runFor(Duration.ofHours(1));
        assertThat(pods(sim)).allMatch(Pod::isActive).extracting(Pod::uid).isEqualTo(before);
        return sim;
    }

    /** Deletes the first pod, and gives the one that takes its place. */
    private static Pod replacement(Simulation sim) {
        List<Pod> before = pods(sim);
        sim.server().delete(before.get(0).key(), Deletion.DEFAULT);
        sim.runFor(Duration.ofMinutes(1));
        assertThat(pods(sim)).hasSameSizeAs(before);
        Pod last = pods(sim).get(before.size() - 1);
        assertThat(before).extracting(Pod::uid).doesNotContain(last.uid());
        return last;
    }

    @ParameterizedTest
    @ValueSource(strings = {"ReplicaSet", "DaemonSet", "StatefulSet", "Job", "ReplicationController"})
    void thePodsOfAMissingOwnerRestAndAreReplaced(String kind) {
        String spec = "priorityClassName: high, priority: 7, runtimeClassName: kata, overhead: {cpu: 250m}, "
                + (kind.equals("Job") ? "restartPolicy: Never, " : "");
        Simulation sim = atRest(NODES
                + pod("w-0", "n0", kind, "w", "app: w, role: leader", spec)
                + pod("w-1", "n1", kind, "w", "app: w", spec));

        assertThat(sim.warnings())
                .filteredOn(warning -> warning.startsWith("inferred"))
                .singleElement()
                .asString()
                .contains("1 " + kind, "1 PriorityClass", "1 RuntimeClass");
        Pod fresh = replacement(sim);
        assertThat(fresh.isReady()).isTrue();
        assertThat(fresh.spec().priority()).isEqualTo(7);
        assertThat(fresh.spec().requests().cpu()).isEqualTo(1250);
        assertThat(fresh.labels().has("role")).isFalse();
    }

    @Test
    void nothingIsInferredWithoutControllers() {
        Simulation sim = of(NODES + WEB).components("scheduler").build();

        assertThat(sim.server().list(Kind.REPLICA_SET)).isEmpty();
        assertThat(sim.warnings()).isEmpty();
    }

    @Test
    void podsAloneGiveADeploymentThatCanBeScaled() {
        Simulation sim = atRest(NODES + WEB);
        sim.scale("deployment/web", 3);
        sim.runUntilSettled();

        assertThat(pods(sim)).hasSize(3).allMatch(pod -> pod.name().startsWith("web-abc"));
    }

    @Test
    void theDeploymentsStatusOutweighsAnImageThatAWebhookRewrote() {
        Simulation sim = atRest(NODES + deployment("mirror/app:1", "observedGeneration: 1, updatedReplicas: 2") + WEB);

        assertThat(sim.events()).isEmpty();
        assertThat(replacement(sim).name()).startsWith("web-abc-");
    }

    @Test
    void aTemplateThatNoPodHasIsRolledOut() {
        Simulation sim = of(NODES + deployment("app:2", "") + WEB).build();
        sim.runUntilSettled();

        assertThat(pods(sim))
                .extracting(pod -> pod.spec().containers().get(0).image())
                .containsExactly("app:2", "app:2");
    }

    @Test
    void aRolloutWithoutItsDeploymentStandsStill() {
        Simulation sim = atRest(NODES + WEB + replicas("def", 2));

        assertThat(sim.server().list(Kind.DEPLOYMENT)).isEmpty();
        assertThat(sim.server().list(Kind.REPLICA_SET)).hasSize(2);
    }

    @Test
    void foldedLabelKeysAreUnfolded() {
        String spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: disk, whenUnsatisfiable: DoNotSchedule,"
                + " matchLabelKeys: [app], labelSelector: {matchExpressions: [{key: app, operator: In, values: [w]}]}}], ";
        Simulation sim = atRest(NODES + pod("w-0", "n0", "ReplicaSet", "w", "app: w", spread));
        Pod old = pods(sim).get(0);

        assertThat(replacement(sim).specFields().get("topologySpreadConstraints"))
                .isEqualTo(old.specFields().get("topologySpreadConstraints"));
    }

    @Test
    void aDaemonSetFollowsTheLabelThatItsNodesShare() {
        Simulation sim = atRest(NODES
                + pod("a", "n0", "DaemonSet", "agent", "app: a", "")
                + pod("b", "n1", "DaemonSet", "agent", "app: a", ""));
        sim.apply(node("fast", "disk: ssd") + node("slow", "disk: hdd"));
        sim.runUntilSettled();

        assertThat(pods(sim)).extracting(Pod::nodeName).containsExactly("n0", "n1", "fast");
    }

    @ParameterizedTest
    @CsvSource({"n0, n2", "n0, gone", "gone, lost"})
    void aDaemonSetStaysOffTheNodesThatLackItsPod(String first, String second) {
        Simulation sim = atRest(NODES
                + pod("a", first, "DaemonSet", "agent", "app: a", "")
                + pod("b", second, "DaemonSet", "agent", "app: a", ""));

        assertThat(sim.server().list(Kind.DAEMON_SET)).hasSize(1);
    }

    @Test
    void aStatefulPodKeepsItsOwnClaim() {
        String volume = "volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-%d}}], ";
        Simulation sim = atRest(NODES
                + pod("db-1", "n0", "StatefulSet", "db", "app: db", volume.replace("%d", "1"))
                + pod("db-2", "n1", "StatefulSet", "db", "app: db", volume.replace("%d", "2")));

        assertThat(replacement(sim).claimNames()).containsExactly("data-db-1");
    }

    @Test
    void whatCannotBeInferredIsNamed() {
        Simulation sim = atRest(NODES
                + pod("db-0", "n0", "StatefulSet", "db", "app: db", "")
                + pod("db-2", "n1", "StatefulSet", "db", "app: db", "")
                + pod("x", "n1", "ReplicaSet", "x", "", ""));

        assertThat(sim.warnings())
                .containsExactly(
                        "default/statefulset/db: the files lack it, and it cannot be inferred (its pods are not numbered in a row), so it replaces no pod",
                        "default/replicaset/x: the files lack it, and it cannot be inferred (its pods share no label), so it replaces no pod");
    }

    private static String autoscaler(String resource, String target, String current) {
        return "---\n"
                + "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas:"
                + " 6, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, metrics: [{type: Resource,"
                + " resource: {name: " + resource + ", target: {" + target
                + "}}}]}, status: {currentReplicas:"
                + " 2, desiredReplicas: 2"
                + (current.isEmpty()
                        ? ""
                        : ", currentMetrics: [{type: Resource, resource: {name: " + resource + ", current: {" + current
                                + "}}}]")
                + "}}\n";
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "cpu; type: Utilization, averageUtilization: 50; averageUtilization: 35, averageValue: 350m",
                "cpu; type: Utilization, averageUtilization: 50; ''",
                "memory; type: AverageValue, averageValue: 1Gi; averageValue: 900Mi"
            })
    void anAutoscalerGoesOnReadingWhatItRead(String resource, String target, String current) {
        Simulation sim = atRest(NODES + WEB + autoscaler(resource, target, current));

        assertThat(sim.warnings()).contains("what their pods use is inferred from 1 HorizontalPodAutoscaler");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "averageUtilization: 50"})
    void aUtilizationIsAShareOfThePodLevelRequest(String current) {
        String web = WEB.replace("containers:", "resources: {requests: {cpu: 4}}, containers:");
        Simulation sim = atRest(NODES + web + autoscaler("cpu", "type: Utilization, averageUtilization: 50", current));

        assertThat(sim.service(Metrics.class).usageOf(pods(sim).get(0)))
                .extracting(Usage::cpu)
                .isEqualTo(2000L);
    }

    @Test
    void aBehaviourTakesThePlaceOfAnAutoscalersReading() {
        Simulation sim = of(NODES + WEB + autoscaler("cpu", "type: Utilization, averageUtilization: 50", ""))
                .with(Behaviour.of("app=web").totalCpu("2"))
                .build();
        sim.runFor(Duration.ofHours(1));

        assertThat(pods(sim)).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "agentpool, failure-domain.beta.kubernetes.io/zone",
        "kubernetes.azure.com/agentpool, topology.kubernetes.io/zone",
        "eks.amazonaws.com/nodegroup, topology.kubernetes.io/zone",
        "cloud.google.com/gke-nodepool, zone",
        "karpenter.sh/nodepool, topology.kubernetes.io/zone"
    })
    void aCloudsGroupGrowsByNodesLikeItsOwn(String group, String zone) {
        String nodes =
                node("x", group + ": Main_Pool, " + zone + ": a") + node("z", group + ": Main_Pool, " + zone + ": b");
        Simulation fixed = of(nodes).build();
        assertThat(fixed.warnings()).containsExactly("node groups recognized by their labels: main-pool (2)");
        assertThat(fixed.service(Cloud.class).request("main-pool", 1)).isEqualTo(Cloud.Answer.ABOVE_MAX_SIZE);

        Simulation sim =
                of(nodes).with(NodeGroup.named("main-pool").maxSize(3).build()).build();
        assertThat(sim.service(Cloud.class).request("main-pool", 1)).isEqualTo(Cloud.Answer.ACCEPTED);
        sim.runUntilSettled();

        List<Node> all = sim.server().list(Kind.NODE);
        assertThat(all).extracting(ApiObject::name).containsExactly("x", "z", "main-pool-1");
        Labels labels = all.get(2).labels();
        assertThat(labels.get(group)).isEqualTo("Main_Pool");
        assertThat(labels.get(zone)).isEqualTo("a");
        assertThat(all.get(2).allocatable()).isEqualTo(all.get(0).allocatable());
        assertThat(all.get(2).taints()).extracting(Taint::key).containsExactly("spot");
    }
}
