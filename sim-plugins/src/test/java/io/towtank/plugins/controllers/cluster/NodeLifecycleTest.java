package io.towtank.plugins.controllers.cluster;

import static io.towtank.plugins.controllers.cluster.Samples.get;
import static io.towtank.plugins.controllers.cluster.Samples.machines;
import static io.towtank.plugins.controllers.cluster.Samples.nodes;
import static io.towtank.plugins.controllers.cluster.Samples.pod;
import static io.towtank.plugins.controllers.cluster.Samples.pods;
import static io.towtank.plugins.controllers.cluster.Samples.settle;
import static io.towtank.plugins.controllers.cluster.Samples.settled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.towtank.core.Simulation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.plugins.controllers.ControllerSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeLifecycleTest {
    private static final Taint UNREACHABLE = Taint.of(Taint.UNREACHABLE, Taint.Effect.NO_EXECUTE);

    private static void fail(Simulation sim, String zone, int count) {
        IntStream.rangeClosed(1, count).forEach(i -> machines(sim).fail(zone + "-" + i));
    }

    private static long tainted(Simulation sim) {
        return sim.server().list(Kind.NODE).stream()
                .filter(node -> node.hasTaint(UNREACHABLE))
                .count();
    }

    @ParameterizedTest
    @CsvSource({"50s, 40, 55", "20s, 10, 25"})
    void aSilenceIsNoticedAGracePeriodAfterTheLastLeaseWasNoted(String grace, int earliest, int latest) {
        Set<Long> seen = new TreeSet<>();
        for (long seed = 1; seed <= 40; seed++) {
            Simulation sim = Simulation.builder()
                    .seed(seed)
                    .add(nodes("a", 2))
                    .with(ControllerSettings.of(Map.of("node-monitor-grace-period", grace)))
                    .build();
            sim.runFor(Duration.ofMinutes(1));
            fail(sim, "a", 1);
            sim.runUntil(() -> !get(sim, Kind.NODE, "a-1").isReady(), Duration.ofMinutes(2));
            seen.add(sim.elapsed().toSeconds() - 60);
        }
        assertThat(seen)
                .hasSizeGreaterThan(7)
                .allSatisfy(after -> assertThat(after).isBetween((long) earliest, (long) latest));
    }

    @Test
    void aLargeZoneInPartialDisruptionHasOneNodeTaintedIn100Seconds() {
        Simulation sim = settled(nodes("a", 60));
        fail(sim, "a", 40);
        sim.runFor(Duration.ofMinutes(2));
        long before = tainted(sim);

        sim.runFor(Duration.ofSeconds(500));

        assertThat(tainted(sim) - before).isEqualTo(5);
    }

    @Test
    void twoUnreadyNodesAreNoPartialDisruptionHoweverSmallTheZone() {
        Simulation sim = settled(nodes("a", 3));
        fail(sim, "a", 2);
        settle(sim);
        assertThat(tainted(sim)).isEqualTo(2);
    }

    @Test
    void taintsResumeWhenOneNodeReturnsToAClusterThatWasWhollyDown() {
        Simulation sim = settled(nodes("a", 1) + nodes("b", 2));
        fail(sim, "a", 1);
        fail(sim, "b", 2);
        settle(sim);
        assertThat(tainted(sim)).isZero();

        machines(sim).recover("a-1");
        settle(sim);

        assertThat(tainted(sim)).isEqualTo(2);
        assertThat(get(sim, Kind.NODE, "a-1").taints()).isEmpty();
    }

    @Test
    void aNodeThatSaysItIsNotReadyAndThenFallsSilentSwapsItsTaints() {
        Simulation sim = settled(nodes("a", 3));
        machines(sim).setCondition("a-1", "Ready", "False", "", "");
        settle(sim);
        assertThat(get(sim, Kind.NODE, "a-1").taints())
                .extracting(Taint::key)
                .containsExactly(Taint.NOT_READY, Taint.NOT_READY);

        fail(sim, "a", 1);
        settle(sim);

        assertThat(get(sim, Kind.NODE, "a-1").taints())
                .extracting(Taint::key)
                .containsExactly(Taint.UNREACHABLE, Taint.UNREACHABLE);
    }

    @Test
    void aRestartedControllerStillNoticesANodeThatFailedWhileItWasDown() {
        Simulation sim = settled(nodes("a", 2));
        sim.stopComponent("controllers");
        fail(sim, "a", 1);
        sim.runFor(Duration.ofMinutes(10));
        sim.startComponent("controllers");

        sim.runFor(Duration.ofSeconds(45));
        assertThat(tainted(sim)).isZero();
        sim.runFor(Duration.ofSeconds(15));
        assertThat(tainted(sim)).isEqualTo(1);
    }

    @Test
    void outOfServiceFreesThePodsOfADeadNode() {
        Simulation sim = settled(nodes("a", 2) + pod("name: p", "nodeName: a-1"));
        fail(sim, "a", 1);
        settle(sim);
        assertThat(get(sim, Kind.POD, "p").isTerminating()).isTrue();

        sim.server()
                .patch(
                        Kind.NODE.key("a-1"),
                        node -> node.withTaint(Taint.of(Taint.OUT_OF_SERVICE, Taint.Effect.NO_EXECUTE)));
        sim.runFor(Duration.ofSeconds(21));

        assertThat(pods(sim)).isEmpty();
    }

    @Test
    void theLastSettingsReplaceTheOthers() {
        Simulation sim = settled(
                nodes("a", 1),
                ControllerSettings.defaults()
                        .withConditionTaint("Ready", "True", Taint.of("first", Taint.Effect.NO_SCHEDULE)),
                ControllerSettings.defaults()
                        .withConditionTaint("Ready", "True", Taint.of("last", Taint.Effect.NO_SCHEDULE)));
        assertThat(get(sim, Kind.NODE, "a-1").taints()).extracting(Taint::key).containsExactly("last");
    }

    @Test
    void aRuleMayNotTakeOverTheControllersOwnEvictionTaint() {
        assertThatThrownBy(() -> ControllerSettings.defaults()
                        .withConditionTaint(
                                "KernelDeadlock", "True", Taint.of(Taint.UNREACHABLE, Taint.Effect.NO_EXECUTE)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("sets and lifts this taint itself");
    }

    @Test
    void aTaintedNodeThatRegistersAgainWithoutTheTaintKeepsItsPods() {
        Simulation sim = settled(nodes("a", 1)
                + pod("name: p", "tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 30}]"));
        sim.server().patch(Kind.NODE.key("a-1"), node -> node.withTaint(Taint.of("trouble", Taint.Effect.NO_EXECUTE)));
        sim.runFor(Duration.ofSeconds(5));
        Samples.delete(sim, Kind.NODE, "a-1");
        sim.apply(nodes("a", 1));
        settle(sim);
        assertThat(pods(sim)).singleElement().matches(Pod::isActive);
    }
}
