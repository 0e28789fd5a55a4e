package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static io.towtank.core.kubelet.Rig.requests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Manifests;
import io.towtank.core.api.patch.Patches;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Container;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Resizes;
import io.towtank.core.model.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResizeTest {
    private static void resize(Rig rig, String pod, String resources) {
        Fields patch = Manifests.parse("{apiVersion: v1, kind: Pod, spec: {" + resources + "}}", "patch")
                .get(0)
                .content()
                .object("spec");
        rig.sim
                .server()
                .resize(
                        rig.get(pod),
                        old -> Resizes.withResources(
                                old, (container, index) -> Patches.merge(Resizes.resourcesOf(container), patch)));
    }

    private static Resources applied(Rig rig, String pod, boolean limits) {
        Container container = Resizes.applied(rig.get(pod)).spec().containers().get(0);
        return limits ? container.limits() : container.requests();
    }

    private static String condition(Rig rig, String pod, String type) {
        Condition found = rig.get(pod).status().conditions().get(type);
        return found == null ? "" : found.reason() + ": " + found.message();
    }

    @Test
    void aHigherLimitHoldsAtOnceAndTheCurveGoesOn() {
        String uses = "towtank/cpu: '1', towtank/memory: '0s=0,200s=2Gi'";
        Rig rig = new Rig(pod("p", uses, "resources: {limits: {cpu: 500m, memory: 1Gi}}", ""), NODE).until(50);

        resize(rig, "p", "requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 1, memory: 2Gi}");

        assertThat(rig.until(150).usage("p")).isEqualTo(Usage.of(1000, 1536L << 20));
        assertThat(rig.restarts("p")).isZero();
        assertThat(rig.events("ResizeCompleted"))
                .map(Event::message)
                .singleElement()
                .asString()
                .startsWith("Pod resize completed: {\"containers\":[{\"name\":\"main\"");
        assertThat(condition(rig, "p", Resizes.IN_PROGRESS)).isEmpty();
    }

    @Test
    void aContainerThatMustRestartKeepsItsLimitUntilItHasStopped() {
        String container = "resources: {limits: {memory: 1Gi}},"
                + " resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]";
        String uses = "towtank/stop-after: 10s, towtank/memory: '0s=0,40s=0,40s=900Mi'";
        Rig rig = new Rig(pod("p", uses, container, ""), NODE).until(50);

        resize(rig, "p", "requests: {memory: 512Mi}, limits: {memory: 512Mi}");

        assertThat(applied(rig.until(59), "p", true).memory()).isEqualTo(1L << 30);
        assertThat(applied(rig.until(61), "p", true).memory()).isEqualTo(512L << 20);
        assertThat(rig.get("p").status().containers().get(0).lastState())
                .isInstanceOfSatisfying(
                        Terminated.class, end -> assertThat(end.exitCode()).isZero());
        assertThat(rig.events("ResizeCompleted")).hasSize(1);
    }

    @Test
    void aLimitBelowTheUsageWaitsForTheUsageToFallAndOneThatNobodyDeclaredFollows() {
        String limit = "resources: {limits: {memory: 1Gi}}";
        Rig rig = new Rig(pod("p", "towtank/memory: '100s=900Mi,100s=1Mi'", limit, "") + pod("q", "", limit, ""), NODE)
                .until(10);

        resize(rig, "p", "requests: {memory: 512Mi}, limits: {memory: 512Mi}");
        resize(rig, "q", "requests: {memory: 512Mi}, limits: {memory: 512Mi}");

        assertThat(condition(rig.until(99), "p", Resizes.IN_PROGRESS))
                .startsWith("Error: cannot decrease memory limits");
        assertThat(applied(rig, "q", true).memory()).isEqualTo(512L << 20);
        assertThat(applied(rig.until(101), "p", true).memory()).isEqualTo(512L << 20);
        assertThat(rig.restarts("p") + rig.restarts("q")).isZero();
        assertThat(rig.sim.isSettled()).isTrue();
    }

    @Test
    void theRoomThatAPodFreesGoesToTheDeferredResizeOfHigherPriority() {
        String small = requests("cpu: 250m");
        Rig rig = new Rig(
                        pod("low", "", small, "")
                                + pod("high", "", small, "priorityClassName: system-cluster-critical")
                                + pod("large", "", requests("cpu: 1500m"), ""),
                        NODE)
                .until(1);
        resize(rig, "low", "requests: {cpu: 1}");
        rig.until(2);
        resize(rig, "high", "requests: {cpu: 1}");
        assertThat(condition(rig.until(3), "high", Resizes.PENDING))
                .isEqualTo(
                        "Deferred: Node didn't have enough resource: cpu, requested: 1000, used: 1750, capacity: 2000");
        assertThat(Resizes.counted(rig.get("low")).spec().requests().cpu()).isEqualTo(1000);

        resize(rig, "large", "requests: {cpu: 500m}");

        assertThat(applied(rig.until(4), "high", false).cpu()).isEqualTo(1000);
        assertThat(applied(rig, "low", false).cpu()).isEqualTo(250);
        rig.delete("large");
        assertThat(applied(rig.until(5), "low", false).cpu()).isEqualTo(1000);
        assertThat(condition(rig, "low", Resizes.PENDING)).isEmpty();
    }

    @Test
    void anInfeasibleResizeCountsForNothingAndCanBeTakenBack() {
        Rig rig = new Rig(pod("p", "", requests("cpu: 1"), ""), NODE).until(1);

        resize(rig, "p", "requests: {cpu: 3}");
        assertThat(condition(rig.until(2), "p", Resizes.PENDING)).startsWith("Infeasible");
        assertThat(Resizes.counted(rig.get("p")).spec().requests().cpu()).isEqualTo(1000);

        resize(rig, "p", "requests: {cpu: 1}");
        assertThat(condition(rig.until(3), "p", Resizes.PENDING)).isEmpty();
        assertThat(rig.events("ResizeCompleted")).isEmpty();
    }

    @Test
    void aResizeThatADumpShowsAsDeferredGoesOn() {
        String status =
                "}, status: {phase: Running, containerStatuses: [{name: main, ready: true, state: {running: {}},"
                        + " allocatedResources: {cpu: 500m}, resources: {requests: {cpu: 500m}}}]}}\n";
        Rig rig = new Rig(
                pod("p", "", requests("cpu: 1500m"), "").replace("}}\n", status)
                        + pod("other", "", requests("cpu: 1"), "").replace("}}\n", "}, status: {phase: Running}}\n"),
                NODE);

        assertThat(condition(rig.until(1), "p", Resizes.PENDING)).startsWith("Deferred");
        rig.delete("other");
        assertThat(applied(rig.until(2), "p", false).cpu()).isEqualTo(1500);
    }

    @Test
    void aRequestCannotBeRemoved() {
        Rig rig = new Rig(pod("p", "", requests("cpu: 1, memory: 1Gi"), ""), NODE).until(1);
        Fields cpuAlone = Fields.of("requests", Fields.of("cpu", "1"));

        assertThatThrownBy(() -> rig.sim
                        .server()
                        .resize(rig.get("p"), old -> Resizes.withResources(old, (container, index) -> cpuAlone)))
                .hasMessageContaining("resource requests cannot be removed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        limits: {cpu: 1, memory: 1Gi}       | QOS Class may not change
        requests: {ephemeral-storage: 1Gi}  | only cpu and memory resources are mutable
        limits: {cpu: 500m}                 | must be less than or equal to cpu limit
        requests: {cpu: 1600m}              | exceeded quota
        limits: {memory: 3Gi}               | maximum memory usage per Container
        """)
    void theServerRefusesSomeResizes(String resources, String refusal) {
        String quota = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {cpu: 1500m}}}\n";
        String range = "{apiVersion: v1, kind: LimitRange, metadata: {name: r},"
                + " spec: {limits: [{type: Container, max: {memory: 2Gi}}]}}";
        Rig rig = new Rig(quota + pod("p", "", "resources: {requests: {cpu: 1}, limits: {memory: 1Gi}}", ""), NODE)
                .until(1);
        rig.sim.apply(range);

        assertThatThrownBy(() -> resize(rig, "p", resources)).hasMessageContaining(refusal);
    }
}
