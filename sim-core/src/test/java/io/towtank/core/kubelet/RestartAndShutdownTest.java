package io.towtank.core.kubelet;

import static io.towtank.core.kubelet.Rig.NODE;
import static io.towtank.core.kubelet.Rig.config;
import static io.towtank.core.kubelet.Rig.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Phase;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestartAndShutdownTest {
    private static final String GRACEFUL = config("shutdownGracePeriod: 30s, shutdownGracePeriodCriticalPods: 10s");
    private static final String DEAF = "towtank/stop-after: never";

    private static void restartKubelet(Rig rig) {
        rig.sim.stopComponent("kubelet");
        rig.sim.startComponent("kubelet");
    }

    private static boolean isSilent(Rig rig) {
        return rig.sim.service(Heartbeats.class).isSilent("n-1");
    }

    private static List<String> kills(Rig rig) {
        return rig.events("Killing").stream()
                .map(event -> rig.second(event.time()) + " " + event.about().name())
                .toList();
    }

    @Test
    void aRestartRejectsWhatNoLongerFitsAndASilenceDoesNot() {
        Rig rig = new Rig(pod("p", DEAF, Rig.requests("cpu: 1500m"), ""), NODE).until(1);
        rig.setAllocatable("n-1", "cpu", "1");
        rig.sim.failNodes("n-1");
        rig.until(5).sim.recoverNodes("n-1");
        assertThat(rig.until(10).get("p").isReady()).isTrue();

        restartKubelet(rig);

        assertThat(rig.until(12).get("p").status().reason()).isEqualTo("OutOfcpu");
    }

    @Test
    void aRestartForgetsBackOffsAndBeginsAPullAgain() {
        String big = pod("big", "towtank/pull-time: 2m", "", "").replace("image: app", "image: 'big:1'");
        String crash = pod("crash", "towtank/run-for: 1s", "", "").replace("image: app", "image: 'app:1'");
        Rig rig = new Rig(big + crash, NODE).until(100);
        int restarts = rig.restarts("crash");

        restartKubelet(rig);

        assertThat(rig.until(101).restarts("crash")).isGreaterThan(restarts);
        assertThat(rig.until(219).get("big").isReady()).isFalse();
        assertThat(rig.until(220).get("big").isReady()).isTrue();
    }

    @Test
    void afterARestartAPodWithAStartupProbeIsUnreadyForOnePeriod() {
        Rig rig = new Rig(pod("p", "", "startupProbe: {grpc: {port: 1}}", ""), NODE).until(60);

        restartKubelet(rig);

        assertThat(IntStream.range(61, 90)
                        .filter(second -> !rig.until(second).get("p").isReady()))
                .hasSize(10);
        assertThat(rig.restarts("p")).isZero();
    }

    @Test
    void afterARebootAPodIsPendingAndInitializedWhileItsInitContainersRunAgain() {
        String init = "initContainers: [{name: proxy, image: a, restartPolicy: Always}, {name: setup, image: a}]";
        Rig rig = new Rig(pod("p", "towtank/run-for.setup: 10s", "", init), NODE).until(20);

        rig.sim.rebootNodes("n-1", Duration.ofSeconds(30));

        assertThat(rig.sim.availability().serves(rig.get("p"))).isFalse();
        assertThat(rig.until(55).get("p").phase()).isEqualTo(Phase.PENDING);
        assertThat(rig.get("p").status().conditions().isTrue("Initialized")).isTrue();
        assertThat(rig.sim.availability().serves(rig.until(60).get("p"))).isTrue();
        assertThat(rig.timeline("Started"))
                .containsExactly("0 proxy", "0 setup", "10 main", "50 proxy", "50 setup", "60 main");
    }

    @Test
    void aNodeThatFailsDuringItsRebootStaysDown() {
        Rig rig = new Rig(pod("p"), NODE).until(1);
        rig.sim.rebootNodes("n-1", Duration.ofSeconds(30));

        rig.until(10).sim.failNodes("n-1");

        assertThat(isSilent(rig.until(100))).isTrue();
    }

    @Test
    void aGracefulShutdownStopsOrdinaryPodsAndThenCriticalOnes() {
        String critical = pod("critical", DEAF, "", "priorityClassName: system-node-critical");
        Rig rig = new Rig(GRACEFUL + pod("quick") + pod("deaf", DEAF, "", "") + critical, NODE).until(10);

        rig.sim.shutdownNodes("n-1");
        rig.until(11).sim.apply(pod("late"));

        assertThat(rig.until(12).get("late").status().reason()).isEqualTo("NodeShutdown");
        assertThat(rig.node("n-1").conditions().get(Condition.READY))
                .extracting(Condition::status, Condition::message)
                .containsExactly("False", "node is shutting down");
        assertThat(isSilent(rig.until(40))).isFalse();
        assertThat(isSilent(rig.until(41))).isTrue();
        assertThat(kills(rig)).containsExactlyInAnyOrder("10 quick", "10 deaf", "30 critical");
        assertThat(List.of("quick", "deaf", "critical"))
                .map(name ->
                        rig.get(name).phase() + " " + rig.get(name).status().reason())
                .containsExactly("Succeeded Terminated", "Failed Terminated", "Failed Terminated");

        rig.sim.recoverNodes("n-1");
        rig.sim.apply(pod("after"));
        assertThat(rig.until(42).get("after").isReady()).isTrue();
        assertThat(rig.node("n-1").isReady()).isTrue();
    }

    @Test
    void aGroupThatIsDoneStartsTheNext() {
        String groups = config("shutdownGracePeriodByPodPriority: [{priority: 2000000000, shutdownGracePeriodSeconds:"
                + " 5}, {priority: 10, shutdownGracePeriodSeconds: 60}]");
        String high = pod("high", "", "", "priorityClassName: system-cluster-critical");
        Rig rig = new Rig(groups + pod("low", DEAF, "", "terminationGracePeriodSeconds: 7") + high, NODE).until(10);

        rig.sim.shutdownNodes("n-1");

        assertThat(kills(rig.until(60))).containsExactly("10 low", "17 high");
    }

    @Test
    void withoutAGracePeriodThePowerGoesAtOnceAndThePodsReturnWithIt() {
        Rig rig = new Rig(pod("p"), NODE).until(10);

        rig.sim.shutdownNodes("n-1");
        assertThat(isSilent(rig)).isTrue();
        rig.until(100).sim.recoverNodes("n-1");

        assertThat(rig.until(101).restarts("p")).isEqualTo(1);
        assertThat(kills(rig)).isEmpty();
    }

    @Test
    void theCriticalPodsCannotGetMoreThanTheWholePeriod() {
        assertThatThrownBy(() -> new Rig(config("shutdownGracePeriodCriticalPods: 10s"), NODE))
                .hasMessageContaining("must not be longer than shutdownGracePeriod");
    }
}
