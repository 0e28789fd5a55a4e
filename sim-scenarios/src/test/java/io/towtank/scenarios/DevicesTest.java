package io.towtank.scenarios;

import static io.towtank.scenarios.Samples.document;
import static io.towtank.scenarios.Samples.pods;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.devices.Claims;
import io.towtank.scenarios.explore.Estimate;
import io.towtank.scenarios.explore.Measure;
import io.towtank.scenarios.explore.Sweep;
import io.towtank.scenarios.report.Recording;
import io.towtank.scenarios.report.Why;
import io.towtank.scenarios.whatif.WhatIf;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the recordings of devices do not show: latencies, node groups, the autoscaler, gaps and bad input. */
class DevicesTest {
    private static final String DEVICES =
            "devices: [{driver: gpu.io, count: 4, attributes: {model: big, cores: 8, rev: {version: 1.2.3}}, capacity: {memory: 80Gi}}]";
    private static final String TWO_NODES = "nodeGroups: [{name: gpu, size: 2, " + DEVICES + "}]\n";
    private static final String CLASS = resource("DeviceClass", "gpu", "{}");
    private static final String ONE_GPU = template("");

    private static String resource(String kind, String name, String spec) {
        return document("{apiVersion: resource.k8s.io/v1, kind: %s, metadata: {name: %s}, spec: %s}"
                .formatted(kind, name, spec));
    }

    private static String template(String more) {
        return resource(
                "ResourceClaimTemplate",
                "gpu",
                "{spec: {devices: {requests: [{name: g, exactly: {deviceClassName: gpu, %s}}]}}}".formatted(more));
    }

    private static String selecting(String expression) {
        return template("selectors: [{cel: {expression: '%s'}}]".formatted(expression));
    }

    private static String workload(String kind, String name, String replicas) {
        return document("""
                {apiVersion: apps/v1, kind: %1$s, metadata: {name: %2$s}, spec: {%3$s selector: {matchLabels: {app: %2$s}}, template: {
                 metadata: {labels: {app: %2$s}},
                 spec: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}], containers: [{name: c, image: c}]}}}}""".formatted(kind, name, replicas));
    }

    private static String llm(int replicas) {
        return workload("Deployment", "llm", "replicas: " + replicas + ",");
    }

    private static Scenario scenario(String spec, String... documents) {
        return Scenario.parse(Samples.text(spec, documents));
    }

    private static List<Unstructured> all(Result result, Kind<Unstructured> kind) {
        return result.simulation().server().list(kind);
    }

    private static long running(Result result) {
        return pods(result).stream().filter(Pod::isReady).count();
    }

    private static int nodes(Result result) {
        return result.simulation().server().list(Kind.NODE).size();
    }

    @Test
    void noDeviceIsGivenTwiceOrLostWhilePodsComeAndGo() {
        String steps = """
                steps:
                  - {at: 40ms, scale: {target: deployment/llm, replicas: 3}}
                  - {at: 90ms, scale: {target: deployment/llm, replicas: 10}}
                  - {at: 1m, delete: {target: node/gpu-1}}
                """;
        for (long seed = 1; seed <= 10; seed++) {
            Result result = scenario(TWO_NODES + steps, CLASS, ONE_GPU, llm(10)).play(seed);

            assertThat(running(result)).isEqualTo(4);
            assertThat(all(result, Kind.RESOURCE_SLICE)).hasSize(1);
            assertThat(all(result, Kind.RESOURCE_CLAIM))
                    .hasSize(10)
                    .flatMap(Claims::heldDevices)
                    .hasSize(4)
                    .doesNotHaveDuplicates();
            assertThat(result.gaps()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 3, 9", "false, 0, 0"})
    void theAutoscalerAddsAsManyNodesAsTheClaimsNeed(boolean enabled, int nodes, int running) {
        Result result = scenario(
                        "nodeGroups: [{name: cpu, size: 0, maxSize: 9}, {name: gpu, size: 0, maxSize: 9, " + DEVICES
                                + "}]\n" + "autoscaler: {flags: {enable-dynamic-resource-allocation: " + enabled
                                + "}}\nduration: 3m",
                        CLASS,
                        ONE_GPU,
                        llm(9))
                .play();

        assertThat(nodes(result)).isEqualTo(nodes);
        assertThat(running(result)).isEqualTo(running);
        assertThat(result.gaps()).isEmpty();
    }

    @Test
    void theAutoscalerLeavesRoomForTheClaimsOfDaemonSets() {
        Result result = scenario(
                        "nodeGroups: [{name: gpu, size: 1, maxSize: 9, " + DEVICES + "}]\nautoscaler: {}\nduration: 3m",
                        CLASS,
                        ONE_GPU,
                        workload("DaemonSet", "agent", ""),
                        llm(15))
                .play();

        assertThat(nodes(result)).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({"4, 1", "6, 2", "9, 3"})
    void theAutoscalerRemovesOnlyNodesWhoseClaimsFitElsewhere(int replicas, int left) {
        Result result = scenario(
                        "nodeGroups: [{name: gpu, size: 4, maxSize: 4, " + DEVICES + "}]\nautoscaler: {}",
                        CLASS,
                        ONE_GPU,
                        llm(replicas))
                .play();

        assertThat(nodes(result)).isEqualTo(left);
        assertThat(running(result)).isEqualTo(replicas);
    }

    @Test
    void aNewNodeOfADumpsGroupGetsTheSlicesOfItsSiblings() {
        String node = document(
                "{apiVersion: v1, kind: Node, metadata: {name: ip-1, labels: {eks.amazonaws.com/nodegroup: gpu}}, status: {capacity: {cpu: 8, memory: 32Gi, pods: 50}}}");
        String slice = resource(
                        "ResourceSlice",
                        "s",
                        "{driver: gpu.io, nodeName: ip-1, pool: {name: ip-1, generation: 1, resourceSliceCount: 1}, devices: [{name: a, basic: {}}, {name: b}]}")
                .replace("/v1,", "/v1beta1,");
        String old = resource(
                        "ResourceClaimTemplate",
                        "gpu",
                        "{spec: {devices: {requests: [{name: g, deviceClassName: gpu}]}}}")
                .replace("/v1,", "/v1beta1,");

        Result result = scenario(
                        "nodeGroups: [{name: gpu, maxSize: 9}]\nautoscaler: {}", node, slice, CLASS, old, llm(6))
                .play();

        assertThat(nodes(result)).isEqualTo(3);
        assertThat(running(result)).isEqualTo(6);
    }

    @Test
    void aLossIsSurvivedOnlyWithSpareDevices() {
        assertThat(WhatIf.of(scenario(TWO_NODES, CLASS, ONE_GPU, llm(4)))
                        .survive("node")
                        .conclusion())
                .isEqualTo(Conclusion.PASSED);
        assertThat(WhatIf.of(scenario(TWO_NODES, CLASS, ONE_GPU, llm(6)))
                        .survive("node")
                        .conclusion())
                .isEqualTo(Conclusion.FAILED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            device.attributes["gpu.io"].rev.isLessThan(semver("v1.10", true)) | is at full strength
            device.capacity["gpu.io"].memory.add(1).asInteger() % 2 == 1 && !has(device.attributes["other.io"].x) | is at full strength
            quantity("100u").asApproximateFloat() == 0.0001 | is at full strength
            device.attributes["gpu.io"].cores > 8 | request g wants 1 of class gpu: the cluster has 0 matching, 0 free
            device.attributes["gpu.io"]["speed"] > 8 | CEL runtime error: no such key: speed
            device.attributes["gpu.io"].model > 8 | CEL runtime error: no such overload
            """)
    void whyTellsWhatASelectorDid(String expression, String told) {
        Result result =
                scenario(TWO_NODES, CLASS, selecting(expression), llm(1)).play();

        assertThat(Why.of(result.simulation(), "deployment/llm").toText()).contains(told);
        assertThat(result.endedAt()).as("settles after the progress deadline").isLessThan(Duration.ofMinutes(11));
    }

    @Test
    void whyTellsOfAMissingTemplateAndOfAQuota() {
        String quota = document(
                "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {gpu.deviceclass.resource.k8s.io/devices: 2}}}");
        Result limited = scenario(TWO_NODES, CLASS, ONE_GPU, quota, llm(3)).play();

        assertThat(running(limited)).isEqualTo(2);
        assertThat(Why.of(limited.simulation(), "deployment/llm").toText()).contains("exceeded quota: q");
        assertThat(Why.of(scenario(TWO_NODES, CLASS, llm(1)).play().simulation(), "deployment/llm")
                        .toText())
                .contains("is not created yet", "resource claim template \"gpu\"");
    }

    @Test
    void whatIsLackingOrLeftOutIsAGap() {
        String tainted = resource(
                "ResourceSlice",
                "s",
                "{driver: d.io, allNodes: true, pool: {name: p, resourceSliceCount: 1}, devices: [{name: a, taints: [{key: k, effect: NoSchedule}]}]}");
        String pinned = llm(1).replace("spec: {resourceClaims", "spec: {nodeName: gpu-1, resourceClaims");

        assertThat(gaps(Samples.POOL, CLASS, ONE_GPU, llm(1))).containsExactly("device-inventory");
        assertThat(gaps(TWO_NODES, ONE_GPU, llm(1))).containsExactly("device-inventory");
        assertThat(gaps(TWO_NODES, CLASS, ONE_GPU, llm(1), tainted)).containsExactly("device-feature");
        assertThat(gaps(TWO_NODES, CLASS, tainted)).isEmpty();
        assertThat(gaps(TWO_NODES, CLASS, selecting("[1, 2].isSorted()"), llm(1)))
                .isEmpty();
        String dumped = selecting("newer(device)").replaceFirst("metadata: \\{", "metadata: {uid: u, ");
        assertThat(gaps(TWO_NODES, CLASS, dumped, llm(1))).containsExactly("device-selector");
        assertThat(gaps(TWO_NODES, CLASS, ONE_GPU, pinned)).containsExactly("unallocated-claim");
    }

    @Test
    void aDumpThatLacksTheClaimOfARunningPodIsAGap() {
        String running = document("""
                {apiVersion: v1, kind: Pod, metadata: {name: p, uid: u, creationTimestamp: "2025-01-01T00:00:00Z"}, status: {phase: Running},
                 spec: {nodeName: gpu-1, resourceClaims: [{name: gpu, resourceClaimName: lost}], containers: [{name: c, image: c}]}}""");

        assertThat(gaps(TWO_NODES, CLASS, running)).containsExactly("missing-claim");
    }

    private static List<String> gaps(String spec, String... documents) {
        return scenario(spec, documents).play().gaps().stream()
                .map(ListedGap::code)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            selectors: [{cel: {expression: 'device.drivr == "a"'}}] | compilation failed: undefined field 'drivr'
            selectors: [{cel: {expression: 'device.driver'}}] | cel.expression: Invalid value
            selectors: [{cel: {expression: '(('}}] | compilation failed
            count: -1 | exactly.count: Invalid value: -1
            allocationMode: Some | Unsupported value: "Some"
            adminAccess: true | label on the containing namespace
            """)
    void refusesABadRequestWithItsPlace(String fields, String cause) {
        assertThatThrownBy(() -> scenario(TWO_NODES, template(fields)).play())
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("scenario:6:", cause);
    }

    @Test
    void compareAndTheMetricsShowExtendedResourcesAndDevices(@TempDir Path folder) throws IOException {
        Scenario scenario = scenario(
                "nodeGroups: [{name: gpu, allocatable: {cpu: 4, memory: 8Gi, nvidia.com/gpu: 2, a.io/nic: 10}, "
                        + DEVICES + "}]\ntiming: {preset: instant}\nduration: 1m",
                CLASS,
                ONE_GPU,
                llm(1).replace("image: c", "image: c, resources: {limits: {nvidia.com/gpu: 1, a.io/nic: 1}}"));
        Map<Measure, Estimate> measures = Sweep.of(1, 1)
                .compare(List.of(scenario, scenario))
                .variants()
                .get(0)
                .measures();
        Play play = scenario.start(1);
        Recording recording = Recording.of(play);
        recording.writeMetrics(play.finish(), folder.resolve("m.csv"));

        assertThat(Stream.of(Measure.GPU_UTILIZATION, Measure.EXTENDED_UTILIZATION, Measure.DEVICE_UTILIZATION)
                        .map(measure -> measures.get(measure).value()))
                .containsExactly(0.5, 0.1, 0.25);
        assertThat(Files.readString(folder.resolve("m.csv")))
                .contains(
                        "gpu-1,\"nvidia.com/gpu_allocatable\",0,2",
                        "gpu-1,\"nvidia.com/gpu_requested\",0,1",
                        ",gpu.io_allocatable,0,4",
                        ",gpu.io_requested,0,1");
    }
}
