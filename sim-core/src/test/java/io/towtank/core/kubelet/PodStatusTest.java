package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.ContainerState.Waiting;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What a kubelet writes into a pod's status, in the real one's words. */
class PodStatusTest {
    private static final String TWO = "}, {name: second, image: app";

    /** The condition's status, the second of its last transition, its reason and its message. */
    private static String condition(Rig rig, String type) {
        Condition condition = rig.get("p").status().conditions().get(type);
        return String.join(
                        " ",
                        condition.status(),
                        "" + rig.second(condition.since()),
                        condition.reason(),
                        condition.message())
                .strip();
    }

    private static String snapshot(String pod, String status) {
        return pod.replace("}}\n", "}, status: {" + status + "}}\n");
    }

    private static List<String> messages(Rig rig, String reason) {
        return rig.events(reason).stream().map(Event::message).toList();
    }

    @Test
    void theConditionsFollowThePodFromItsInitContainersToItsEnd() {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/run-for.a: 5s, towtank/run-for.b: 5s, towtank/ready-after.second: 10s, towtank/run-for: 30s",
                        TWO,
                        "restartPolicy: Never, initContainers: [{name: a, image: app}, {name: b, image: app}]"),
                NODE);

        rig.until(7);
        assertThat(condition(rig, "Initialized"))
                .isEqualTo("False 0 ContainersNotInitialized containers with incomplete status: [b]");
        assertThat(condition(rig, "Ready"))
                .isEqualTo("False 0 ContainersNotReady containers with unready status: [main second]");
        assertThat(rig.state("p")).isEqualTo(new Waiting("PodInitializing", ""));
        assertThat(rig.get("p").status().containers())
                .map(ContainerStatus::name)
                .containsExactly("main", "second");

        rig.until(15);
        assertThat(condition(rig, "Initialized")).isEqualTo("True 10");
        assertThat(condition(rig, "ContainersReady"))
                .isEqualTo("False 0 ContainersNotReady containers with unready status: [second]");

        rig.until(25);
        assertThat(condition(rig, "Ready")).isEqualTo("True 20");
        assertThat(condition(rig, "PodScheduled")).isEqualTo("True 0");
        assertThat(condition(rig, "PodReadyToStartContainers")).isEqualTo("True 0");

        rig.until(45);
        assertThat(condition(rig, "Ready")).isEqualTo("False 40 PodCompleted");
        assertThat(condition(rig, "PodReadyToStartContainers")).isEqualTo("False 40");
        assertThat(rig.get("p").status().conditions().all())
                .map(Condition::type)
                .hasSize(5)
                .doesNotHaveDuplicates();
    }

    @Test
    void aPodIsUnreadyFromTheFirstExitAndSaysAtTheEndThatItFailed() {
        Rig rig = new Rig(
                        pod(
                                "p",
                                "towtank/run-for.main: 5s, towtank/exit-code.main: '255', towtank/run-for.second: 9s",
                                TWO,
                                "restartPolicy: Never"),
                        NODE)
                .until(10);

        assertThat(condition(rig, "Ready")).isEqualTo("False 5 PodFailed");
    }

    @Test
    void aReadinessGateThatIsFalseIsNamedAndTakesThePodsLoadAway() {
        Rig rig = new Rig(
                pod("p", "", "", "readinessGates: [{conditionType: lb}]") + pod("other"),
                NODE,
                Behaviour.of("app=web").totalCpu("600m"));
        rig.sim.server().patch(rig.get("p"), pod -> pod.withCondition(Condition.of("lb", false, 0)));

        assertThat(condition(rig.until(1), "Ready"))
                .isEqualTo(
                        "False 0 ReadinessGatesNotReady the status of pod readiness gate \"lb\" is not \"True\", but False");
        assertThat(rig.until(31).usage("other").cpu()).isEqualTo(600);
    }

    @Test
    void eachStepOfAStartAndOfAStopTakesItsLatency() {
        Function<Long, Range> seconds = count -> new Range(count * Times.SECOND, count * Times.SECOND);
        Simulation sim = Simulation.builder()
                .components("kubelet")
                .timing(Timing.instant()
                        .with(Latencies.POD_STARTUP, seconds.apply(20L))
                        .with(Latencies.CONTAINER_POLL, seconds.apply(1L))
                        .with(Latencies.INIT_CONTAINER, seconds.apply(3L))
                        .with(Latencies.POD_SHUTDOWN, seconds.apply(4L)))
                .with(NODE)
                .add(pod(
                        "p",
                        "towtank/run-for: 10s",
                        "",
                        "initContainers: [{name: side, image: a, restartPolicy: Always}, {name: setup, image: a}]"))
                .build();
        sim.runFor(Duration.ofSeconds(19));
        assertThat(sim.pod("p").getStatus().getContainerStatuses())
                .singleElement()
                .matches(status -> !status.getReady());
        assertThat(sim.pod("p").getStatus().getPodIP()).isNull();

        sim.runFor(Duration.ofSeconds(17));
        sim.server().delete(Kind.POD.key("p"), Deletion.DEFAULT);
        sim.runUntilSettled();
        assertThat(sim.events())
                .map(event -> (event.time() - sim.world().startTime()) / Times.SECOND + " " + event.message())
                .containsExactly(
                        "20 Started container side",
                        "21 Started container setup",
                        "24 Started container main",
                        "35 Started container main",
                        "36 Stopping container side",
                        "36 Stopping container main");
        assertThat(sim.elapsed()).hasSeconds(44);
    }

    @Test
    void aContainerThatCannotStartSaysWhyInEvents() {
        Rig rig = new Rig(
                        pod("pull", "towtank/image-pull: fails", "", "")
                                + pod("env", "", "env: [{name: A, valueFrom: {secretKeyRef: {name: key, key: a}}}]", "")
                                + pod(
                                        "mount",
                                        "",
                                        "volumeMounts: [{name: v, mountPath: /v}]",
                                        "volumes: [{name: v, configMap: {name: settings}}]")
                                + config("towtank: {requireConfigMapsAndSecrets: true}"),
                        NODE)
                .until(1);

        assertThat(messages(rig, "BackOff")).containsExactly("Back-off pulling image \"app\"");
        assertThat(messages(rig, "Failed"))
                .contains("Error: ErrImagePull", "Error: ImagePullBackOff", "Error: secret \"key\" not found");
        assertThat(messages(rig, "FailedMount"))
                .containsExactly("MountVolume.SetUp failed for volume \"v\" : configmap \"settings\" not found");
    }

    @Test
    void aCrashLoopShowsTheLastExitAndKeepsToTheLongestPeriod() {
        Rig rig = new Rig(
                        pod("p", "towtank/run-for: 1s, towtank/exit-code: '3'", "", "")
                                + config("crashLoopBackOff: {maxContainerRestartPeriod: 15s}"),
                        NODE)
                .until(20);
        long start = rig.sim.world().startTime();

        assertThat(rig.state("p"))
                .isEqualTo(new Waiting(
                        "CrashLoopBackOff",
                        "back-off 15s restarting failed container=main pod=p_default("
                                + rig.get("p").uid() + ")"));
        assertThat(rig.get("p").status().containers().get(0).lastState())
                .isEqualTo(new Terminated(3, "Error", "", start + 12 * Times.SECOND, start + 13 * Times.SECOND));
    }

    @Test
    void aChangedImageRestartsItsContainerAlone() {
        Rig rig = new Rig(pod("p", "", TWO, ""), NODE).until(10);
        rig.sim.apply(pod("p", "", TWO, "").replaceFirst("image: app", "image: newer"));

        assertThat(rig.until(11).get("p").status().containers())
                .map(status -> status.image() + " " + status.restartCount())
                .containsExactly("newer 1", "app 0");
        assertThat(messages(rig, "Killing")).containsExactly("Container main definition changed, will be restarted");
    }

    @Test
    void aNewLabelOrAnnotationChangesWhatARunningPodDoes() {
        Rig rig = new Rig(pod("p") + pod("q"), NODE, Behaviour.of("app=broken").readyAfter("never")).until(10);
        rig.sim.apply(pod("p").replace("app: web", "app: broken") + pod("q", "towtank/ready-after: 5s", "", ""));

        assertThat(rig.until(14).get("q").isReady()).isFalse();
        assertThat(rig.until(15).get("q").isReady()).isTrue();
        assertThat(condition(rig, "Ready")).startsWith("False 10 ");
    }

    @Test
    void aSnapshotKeepsEachContainersStateAndItsStartTime() {
        Rig rig = new Rig(
                snapshot(pod("p", "towtank/ready-after.second: 20s", TWO, "activeDeadlineSeconds: 100"), """
                phase: Running, startTime: '2024-12-31T23:59:00Z', conditions: [{type: Ready, status: 'False'}],
                containerStatuses: [{name: second, ready: false, restartCount: 2, state: {running: {}}},
                  {name: main, ready: true, restartCount: 7, state: {running: {}}}]"""), NODE);

        assertThat(rig.until(19).get("p").isReady()).isFalse();
        assertThat(rig.until(20).get("p").isReady()).isTrue();
        assertThat(rig.get("p").status().containers())
                .map(ContainerStatus::restartCount)
                .containsExactly(7, 2);
        assertThat(rig.until(60).timeline("DeadlineExceeded")).containsExactly("40 deadline");
    }

    @Test
    void aSnapshotThatIsCaughtBetweenTwoStatusesGoesOn() {
        String done = "{name: %s, state: {terminated: {exitCode: 0}}}";
        Rig rig = new Rig(
                        snapshot(
                                        pod("over", "", "", "restartPolicy: Never"),
                                        "phase: Running, containerStatuses: [" + done.formatted("main") + "]")
                                + snapshot(
                                        pod("starting", "", "", "initContainers: [{name: setup, image: a}]"),
                                        "phase: Pending, initContainerStatuses: [" + done.formatted("setup")
                                                + "], containerStatuses:"
                                                + " [{name: main, state: {waiting: {reason: PodInitializing}}}]"),
                        NODE)
                .until(1);

        assertThat(rig.get("over").phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(rig.get("starting").isReady()).isTrue();
        assertThat(rig.timeline("Started")).containsExactly("0 main");
    }

    @Test
    void aSnapshotWithoutContainerStatusesIsAsReadyAsItSaysAndSharesALoadAtOnce() {
        String status = "phase: Running, conditions: [{type: Ready, status: '%s'}]";
        Rig rig = new Rig(
                        snapshot(pod("p"), status.formatted("True"))
                                + snapshot(pod("unready"), status.formatted("False")),
                        NODE,
                        Behaviour.of("app=web").totalCpu("600m"))
                .until(60);

        assertThat(rig.get("unready").isReady()).isFalse();
        assertThat(rig.usage("p").cpu()).isEqualTo(600);
    }

    @Test
    void theHostsAddressIsTheNodesInternalOne() {
        Rig rig = new Rig(
                        pod("p")
                                + "---\n{apiVersion: v1, kind: Node, metadata: {name: n-1}, status: {allocatable: {cpu: 1},"
                                + " addresses: [{type: ExternalIP, address: 192.0.2.1}, {type: InternalIP, address: 10.0.0.9}]}}")
                .until(1);

        assertThat(rig.sim.pod("p").getStatus().getHostIP()).isEqualTo("10.0.0.9");
    }
}
