package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.actor.Latencies;
import io.towtank.core.engine.Timing;
import io.towtank.core.journal.Change;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.ContainerState.Waiting;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Phase;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainersTest {
    @Test
    void aPlainPodStartsWithOneWriteAndGetsAnAddressOfItsOwn() {
        Rig rig = new Rig(pod("a") + pod("b") + pod("host", "", "", "hostNetwork: true"), NODE).until(1);

        assertThat(rig.get("a").isReady()).isTrue();
        assertThat(rig.sim.journal().entries())
                .filteredOn(entry -> entry instanceof Change && entry.actor().equals("kubelet/n-1"))
                .hasSize(3);
        assertThat(rig.sim.pod("a").getStatus().getPodIP())
                .startsWith("10.128.")
                .isNotEqualTo(rig.sim.pod("b").getStatus().getPodIP());
        assertThat(rig.sim.pod("host").getStatus().getPodIP())
                .isEqualTo(rig.sim.pod("a").getStatus().getHostIP());
    }

    @Test
    void initContainersAndSidecarsStartInOrderAndSidecarsStopLastInReverse() {
        Rig rig = new Rig(
                pod(
                        "p",
                        "towtank/run-for: 10s, towtank/run-for.setup: 5s, towtank/stop-after: 1s,"
                                + " towtank/stop-after.log: never",
                        "",
                        """
                        restartPolicy: Never, terminationGracePeriodSeconds: 20, initContainers: [
                          {name: log, image: a, restartPolicy: Always}, {name: setup, image: a},
                          {name: proxy, image: a, restartPolicy: Always}]\
                        """),
                NODE);

        assertThat(rig.until(4).get("p").phase()).isEqualTo(Phase.PENDING);
        assertThat(rig.until(15).get("p").isReady()).isFalse();
        assertThat(rig.until(34).get("p").phase()).isEqualTo(Phase.RUNNING);
        assertThat(rig.until(35).get("p").phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(rig.timeline("Started")).containsExactly("0 log", "0 setup", "5 proxy", "5 main");
        assertThat(rig.timeline("Killing")).containsExactly("15 log", "15 proxy");
    }

    @Test
    void aFailedInitContainerFailsThePodOrHoldsItPending() {
        String fails = "towtank/exit-code.setup: '1'";
        String init = "initContainers: [{name: setup, image: a}]";
        Rig rig = new Rig(
                        pod("never", fails, "", init + ", restartPolicy: Never") + pod("always", fails, "", init), NODE)
                .until(60);

        assertThat(rig.get("never").phase()).isEqualTo(Phase.FAILED);
        assertThat(rig.get("always").phase()).isEqualTo(Phase.PENDING);
        assertThat(rig.get("always").status().initContainers().get(0).restartCount())
                .isEqualTo(3);
    }

    @Test
    void theBackOffDoublesUpToFiveMinutesUnlessTheContainerRanForTen() {
        Rig quick = new Rig(pod("p", "towtank/run-for: 0s", "", ""), NODE).until(1000);
        Rig slow = new Rig(pod("p", "towtank/run-for: 10m", "", ""), NODE).until(1800);

        assertThat(quick.events("Started"))
                .map(event -> quick.second(event.time()))
                .containsExactly(0L, 0L, 10L, 30L, 70L, 150L, 310L, 610L, 910L);
        assertThat(slow.timeline("Started")).containsExactly("0 main", "600 main", "1200 main", "1800 main");
    }

    @Test
    void aProbePassesOnItsFirstPeriodPastTheDelay() {
        Rig rig = new Rig(pod("p", "", "readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 3}", ""), NODE);

        assertThat(rig.until(9).get("p").isReady()).isFalse();
        assertThat(rig.until(10).get("p").isReady()).isTrue();
    }

    @Test
    void aReadinessGateHoldsThePodUntilItsConditionIsTrue() {
        Rig rig = new Rig(pod("p", "", "", "readinessGates: [{conditionType: example.com/lb}]"), NODE).until(5);
        assertThat(rig.get("p").isReady()).isFalse();
        assertThat(rig.sim.warnings()).anyMatch(warning -> warning.contains("example.com/lb"));

        rig.sim.server().patch(rig.get("p"), pod -> pod.withCondition(Condition.of("example.com/lb", true, 0)));

        assertThat(rig.until(6).get("p").isReady()).isTrue();
    }

    @Test
    void aDeletedPodStaysReadyThroughItsPreStopHookAndIsThenRemoved() {
        Rig rig = new Rig(pod("p", "towtank/stop-after: 3s", "lifecycle: {preStop: {sleep: {seconds: 5}}}", ""), NODE);
        rig.until(10).delete("p");

        assertThat(rig.until(17).get("p").isReady()).isTrue();
        assertThat(rig.until(18).has("p")).isFalse();
    }

    @Test
    void aPodThatIsDeletedBeforeItIsAdmittedIsRemoved() {
        Rig rig = new Rig(pod("p"), NODE);
        rig.delete("p");

        assertThat(rig.until(1).has("p")).isFalse();
        assertThat(rig.events("Started")).isEmpty();
    }

    @Test
    void aBehaviourReachesRunningPodsButAnAnnotationOverridesIt() {
        Rig rig = new Rig(pod("plain") + pod("own", "towtank/run-for: never", "", ""), NODE).until(100);

        rig.machines().add(Behaviour.of("app=web").runFor("20s").exitCode(3));

        assertThat(rig.until(119).restarts("plain")).isZero();
        assertThat(rig.until(120).get("plain").status().containers().get(0).lastState())
                .isInstanceOfSatisfying(
                        Terminated.class, end -> assertThat(end.exitCode()).isEqualTo(3));
        assertThat(rig.restarts("own")).isZero();
    }

    @Test
    void anImageThatCannotBePulledHoldsThePodUntilItIsReplaced() {
        Rig rig = new Rig(pod("p"), NODE, Behaviour.of("").image("app").imagePull("fails"));
        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.state("p")).isEqualTo(new Waiting("ImagePullBackOff", "Back-off pulling image \"app\""));

        rig.sim.apply(pod("p").replace("image: app", "image: fixed"));

        assertThat(rig.until(1).get("p").isReady()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        web:, false
        ${IMAGE}, false
        web:<no value>, false
        team/Web:1, false
        web:1.2+build, false
        https://example.com/web, false
        web@sha256:abc, false
        Example.com:5000/a__b/c--d.e:V1_2-rc.1, true
        web:1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef, true
        PLACEHOLDER, true
        """)
    void anInvalidImageNameThatComesAfterTimeZeroHoldsThePodUntilItIsReplaced(String image, boolean starts) {
        Rig rig = new Rig(pod("old").replace("image: app", "image: PLACEHOLDER"), NODE).until(1);

        rig.sim.apply(pod("p").replace("image: app", "image: '" + image + "'"));

        assertThat(rig.until(60).get("old").isReady()).isTrue();
        assertThat(rig.get("p").isReady()).isEqualTo(starts);
        assertThat(rig.state("p") instanceof Waiting waiting && waiting.reason().equals("InvalidImageName"))
                .isEqualTo(!starts);
        rig.sim.apply(pod("p"));
        assertThat(rig.until(120).get("p").isReady()).isTrue();
    }

    @Test
    void onRequestAMissingConfigMapOrSecretBlocksTheStart() {
        String pods = pod("env", "", "envFrom: [{configMapRef: {name: settings}}]", "")
                + pod(
                        "volume",
                        "",
                        "volumeMounts: [{name: v, mountPath: /v}]",
                        "volumes: [{name: v, secret: {secretName: key}}]")
                + pod("unmounted", "", "", "volumes: [{name: v, secret: {secretName: key}}]")
                + pod("optional", "", "envFrom: [{secretRef: {name: other, optional: true}}]", "");
        assertThat(new Rig(pods, NODE).until(1).get("env").isReady()).isTrue();

        Rig rig = new Rig(pods + config("towtank: {requireConfigMapsAndSecrets: true}"), NODE).until(60);
        assertThat(rig.state("env"))
                .isEqualTo(new Waiting("CreateContainerConfigError", "configmap \"settings\" not found"));
        assertThat(rig.state("volume")).isEqualTo(new Waiting("ContainerCreating", ""));
        assertThat(rig.get("optional").isReady()).isTrue();
        assertThat(rig.get("unmounted").isReady()).isTrue();

        rig.sim.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}");
        rig.sim.apply("{apiVersion: v1, kind: Secret, metadata: {name: key}}");
        assertThat(rig.until(63).get("volume").isReady()).isFalse();
        assertThat(rig.until(64).get("volume").isReady()).isTrue();
        assertThat(rig.until(75).get("env").isReady()).isTrue();
    }

    @Test
    void snapshotsAreTakenOverAsTheyAreAndNothingIsWritten() {
        Rig rig = new Rig("""
            apiVersion: v1
            kind: PodList
            items:
              - metadata: {name: well}
                spec: &spec {nodeName: n-1, containers: [{name: main, image: a, resources: {requests: {cpu: 2}}}]}
                status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
              - metadata: {name: crashing}
                spec: *spec
                status:
                  phase: Running
                  conditions: [{type: Ready, status: "False"}]
                  containerStatuses:
                    - name: main
                      state: {waiting: {reason: CrashLoopBackOff}}
                      lastState: {terminated: {exitCode: 1}}
            """, NODE);
        String digest = rig.sim.digest();

        assertThat(rig.until(3600).sim.digest()).isEqualTo(digest);
        assertThat(rig.usage("well").cpu()).isEqualTo(2000);
    }

    @Test
    void timesCanBeGivenAsDurations() {
        Simulation sim = Simulation.builder()
                .components("kubelet")
                .timing(Timing.instant()
                        .with(Latencies.POD_STARTUP, Duration.ofSeconds(20))
                        .with(Latencies.CONTAINER_POLL, Duration.ofSeconds(2), Duration.ofSeconds(3)))
                .with(
                        NODE,
                        Behaviour.of("")
                                .readyAfter(Duration.ofMillis(1500))
                                .runFor(Duration.ofMinutes(1))
                                .stopAfter(Duration.ofSeconds(7)))
                .add(pod("p"))
                .build();
        Instant start = sim.now();

        sim.runUntil(() -> sim.server().list(Kind.POD).get(0).isReady(), Duration.ofHours(1));
        assertThat(sim.elapsed()).hasMillis(21_500);
        sim.runFor(Duration.ofMillis(68_500));
        assertThat(sim.events().get(0).instant()).isEqualTo(start.plusSeconds(20));
        assertThat(sim.events().get(1).instant()).isBetween(start.plusSeconds(82), start.plusSeconds(83));
        sim.delete(sim.pod("p"));
        sim.runUntilSettled();
        assertThat(sim.elapsed()).hasSeconds(97);
    }

    @Test
    void aBadAnnotationIsRefusedAtItsPlace() {
        assertThatThrownBy(() -> new Rig(pod("p", "towtank/run-fro: 5s", "", ""), NODE))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("yaml:2:", "did you mean \"run-for\"");
        assertThatThrownBy(() -> new Rig(pod("p", "towtank/memory: '1h=1Gi,0s=2Gi'", "", ""), NODE))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("yaml:2:", "earlier than the one before");
        assertThatThrownBy(() -> new Rig(pod("p", "towtank/total-cpu: '4'", "", ""), NODE))
                .hasMessageContainingAll("yaml:2:", "unknown annotation \"total-cpu\"; known: cpu, disk, exit-code");
    }

    @Test
    void anAnnotationBesideThePodTemplateEarnsAWarning() {
        Rig rig = new Rig("""
            apiVersion: batch/v1
            kind: Job
            metadata: {name: j, annotations: {towtank/run-for: 5s, towtank/other: x}}
            spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}}
            """);

        assertThat(rig.sim.warnings())
                .singleElement()
                .asString()
                .contains("yaml:3:", "towtank/run-for: has no effect here");
    }

    @Test
    void aBehaviourWhoseSelectorIsAMapIsRefusedRatherThanCoveringEveryPod() {
        Input entry = Input.of(Fields.of("selector", Fields.of("app", "web")), "test");

        assertThatThrownBy(() -> Behaviour.of(entry)).hasMessageContaining("selector: expected a string");
    }
}
