package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;

import io.towtank.core.journal.Event;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.Phase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailingProbesTest {
    private static final String LIVENESS = "livenessProbe: {grpc: {port: 1}}";
    private static final String READINESS = "readinessProbe: {grpc: {port: 1}}";
    private static final String STARTUP = "startupProbe: {grpc: {port: 1}}";
    private static final String ALL = LIVENESS + ", " + READINESS + ", " + STARTUP;

    private static List<Long> seconds(Rig rig, String reason) {
        return rig.events(reason).stream()
                .map(event -> rig.second(event.time()))
                .toList();
    }

    @Test
    void probesThatGoOnPassingSetNoTimer() {
        Rig rig = new Rig(pod("p", "", ALL, ""), NODE);
        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.sim.elapsed()).hasSeconds(10);
        long entries = rig.sim.journal().lastId();

        rig.sim.runFor(Duration.ofDays(7));

        assertThat(rig.get("p").isReady()).isTrue();
        assertThat(rig.sim.journal().lastId()).isEqualTo(entries);
    }

    @Test
    void readinessCanFailAloneAndThenSettles() {
        Rig rig = new Rig(pod("p", "towtank/ready-after: never, towtank/failing-probes: readiness", ALL, ""), NODE);

        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.until(3600).get("p").isReady()).isFalse();
        assertThat(rig.restarts("p")).isZero();
        assertThat(rig.events("Unhealthy"))
                .map(Event::message)
                .containsExactly("Readiness probe failed: the container never answers (ready-after)");
    }

    @Test
    void aHangThatEndsWithinTheTimeoutsIsNotKilled() {
        String hang = "towtank/unhealthy-after: 1m, towtank/unhealthy-for: 40s";
        String patient = "livenessProbe: {grpc: {port: 1}, periodSeconds: 5, timeoutSeconds: 30}";

        assertThat(new Rig(pod("p", hang, patient, ""), NODE).until(200).restarts("p"))
                .isZero();
        assertThat(new Rig(pod("p", hang, LIVENESS, ""), NODE).until(200).restarts("p"))
                .isPositive();
    }

    @Test
    void theBackOffOfKillsCountsFromTheExitBefore() {
        Rig rig = new Rig(pod("p", "towtank/unhealthy-after: 0s", LIVENESS, ""), NODE).until(260);

        assertThat(seconds(rig, "Killing")).containsExactly(30L, 60L, 90L, 120L, 150L, 220L);
        assertThat(seconds(rig, "Started")).containsExactly(0L, 30L, 60L, 90L, 120L, 190L);
    }

    @Test
    void aBehaviourOfAStepReachesARunningContainerAndIsTakenBack() {
        Rig rig = new Rig(pod("p", "", READINESS, ""), NODE).until(105);

        rig.machines().add(Behaviour.of("app=web").unhealthyAfter("0s"));
        assertThat(rig.until(129).get("p").isReady()).isTrue();
        assertThat(rig.until(130).get("p").isReady()).isFalse();

        rig.until(200).machines().add(Behaviour.of("app=web").unhealthyAfter("never"));
        assertThat(rig.until(210).get("p").isReady()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"readiness, false", "startup, false", "liveness, true"})
    void aProbeThatNamesNoPortNeitherPassesNorKills(String type, boolean ready) {
        String container = "ports: [{name: http, containerPort: 80}], " + type + "Probe: {httpGet: {port: htpp}}";
        Rig rig = new Rig(pod("p", "", container, "") + pod("q", "", container.replace("htpp", "http"), ""), NODE);

        assertThat(rig.sim.runUntilSettled()).isTrue();
        assertThat(rig.until(600).get("p").isReady()).isEqualTo(ready);
        assertThat(rig.restarts("p")).isZero();
        assertThat(rig.get("q").isReady()).isTrue();
        assertThat(rig.events("Unhealthy"))
                .singleElement()
                .matches(event -> event.message().contains("probe errored"));
    }

    @Test
    void aSidecarIsRestartedWhateverThePodsPolicy() {
        String sidecar = "restartPolicy: Never, initContainers: [{name: proxy, image: a, restartPolicy: Always, ";
        Rig rig = new Rig(pod("p", "towtank/unhealthy-after.proxy: 15s", "", sidecar + LIVENESS + "}]"), NODE);

        assertThat(rig.until(45).timeline("Started")).containsExactly("0 proxy", "0 main", "40 proxy");
        assertThat(rig.events("Killing"))
                .map(Event::message)
                .containsExactly("Init container proxy failed liveness probe");
    }

    @Test
    void underNeverAKilledContainerStaysDownBesideTheOthers() {
        String containers = LIVENESS + "}, {name: second, image: b";
        Rig rig = new Rig(pod("p", "towtank/unhealthy-after: 0s", containers, "restartPolicy: Never"), NODE).until(99);

        assertThat(rig.state("p")).isInstanceOf(Terminated.class);
        assertThat(rig.get("p").phase()).isEqualTo(Phase.RUNNING);
        assertThat(rig.events("Killing")).map(Event::message).containsExactly("Container main failed liveness probe");
    }

    @Test
    void aPodThatIsGivenAsReadyHasWarmedUp() {
        String given = pod("p", "towtank/ready-after: 5m", ALL, "").replace("}}\n", "}, status: {phase: Running}}\n");
        Rig rig = new Rig(given, NODE).until(600);

        assertThat(rig.get("p").isReady()).isTrue();
        assertThat(rig.events("Unhealthy")).isEmpty();
    }

    @Test
    void aNewImageEndsACrashBackOffAtOnce() {
        String crashes = pod("p", "towtank/run-for: 1s", "", "");
        Rig rig = new Rig(crashes, NODE).until(100);

        rig.sim.apply(crashes.replace("image: app", "image: fixed"));

        assertThat(seconds(rig.until(102), "Started")).containsExactly(0L, 1L, 12L, 33L, 74L, 100L, 101L);
    }
}
